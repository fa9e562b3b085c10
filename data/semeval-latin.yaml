version: 1
title: SemEval-2020 Task 1, Latin
credit: >-
  Schlechtweg, McGillivray, Hengchen, Dubossarsky and Tahmasebi 2020, and their annotators.
  Text: LatinISE (McGillivray and Kilgarriff 2013).
benchmark: semeval-latin
source:
  url: https://zenodo.org/record/3734089/files/semeval2020_ulscd_lat.zip
reading:
  layer: lemma
