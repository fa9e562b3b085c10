version: 1
title: NorDiaChange, subset 1, Norwegian
credit: >-
  Kutuzov, Touileb, Mæhlum, Enstad and Wittemann 2022, and their annotators. CC BY 4.0.
source:
  # The address and the name of the part are untried. A copy in corpora/nordiachange-1/ replaces the download.
  url: https://github.com/ltgoslo/nor_dia_change/archive/6c3d6c9.zip
  layout: usage
  part: subset1
