version: 1
title: SemEval-2020 Task 1, English
credit: >-
  Schlechtweg, McGillivray, Hengchen, Dubossarsky and Tahmasebi 2020, and their annotators.
  Text: the Clean Corpus of Historical American English.
benchmark: semeval-english
source:
  url: https://www2.ims.uni-stuttgart.de/data/sem-eval-ulscd/semeval2020_ulscd_eng.zip
reading:
  layer: lemma
