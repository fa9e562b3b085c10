version: 1
title: RuSemShift 1, Russian
credit: >-
  Rodina and Kutuzov 2020, and their annotators. CC BY-SA 4.0.
source:
  # The address and the name of the part are untried. A copy in corpora/rusemshift-1/ replaces the download.
  url: https://github.com/juliarodina/RuSemShift/archive/248d5e9.zip
  layout: usage
  part: rusemshift_1
