"""Annotations: the senses that users give to uses themselves, and their names for a model's senses.

A labelled `sheet` goes into the `store`; `summary` says what the labels show, in `shares`.
"""
