version: 1
title: SemEval-2020 Task 1, Swedish
credit: >-
  Schlechtweg, McGillivray, Hengchen, Dubossarsky and Tahmasebi 2020, and their annotators.
  Text: the Kubhist newspaper corpus.
benchmark: semeval-swedish
source:
  url: https://zenodo.org/record/3730550/files/semeval2020_ulscd_swe.zip
reading:
  layer: lemma
