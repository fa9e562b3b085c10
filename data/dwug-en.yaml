version: 1
title: DWUG English 3.0.0
credit: >-
  Schlechtweg, Tahmasebi, Hengchen, Dubossarsky and McGillivray 2021, and their annotators.
  For research; pass on no altered copy.
source:
  # The address is untried. A copy in corpora/dwug-en/ replaces the download.
  url: https://zenodo.org/records/14028531/files/dwug_en.zip
  layout: usage
