version: 1
title: SemEval-2020 Task 1, German
credit: >-
  Schlechtweg, McGillivray, Hengchen, Dubossarsky and Tahmasebi 2020, and their annotators.
  Text: Deutsches Textarchiv, Berliner Zeitung and Neues Deutschland.
benchmark: semeval-german
source:
  url: https://www2.ims.uni-stuttgart.de/data/sem-eval-ulscd/semeval2020_ulscd_ger.zip
reading:
  layer: lemma
