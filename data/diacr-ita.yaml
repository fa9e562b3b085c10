version: 1
title: DIACR-Ita, Italian
credit: >-
  Basile, Caputo, Caselli, Cassotti and Varvara 2020. Text: the newspaper L'Unità.
benchmark: diacr-ita
source:
  # Put the files that the form gives you in corpora/diacr-ita/. A gold.txt there replaces the download.
  form: https://diacr-ita.github.io/DIACR-Ita/
  files: [T0.txt.gz, T1.txt.gz]
  gold_url: https://raw.githubusercontent.com/diacr-ita/data/master/test/gold.txt
reading:
  format: vertical
  tokenized: true # keeps case
  as_is: true # a benchmark is compared as it was published
  layer: lemma # or token
