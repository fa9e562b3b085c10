# What scripts/tuning/tune.py does. A step's own settings replace those under `common`.
common:
  seed: 0
  numbers: bfloat16 # four times as fast as float32 on a processor that has it, and far slower on any other
  batch_pieces: 900
  head_rate: 0.001
  wordnet: /usr/share/wordnet
  definitions_by: # the untuned networks that read the English definitions, and the others
    - {base: sentence-transformers/all-MiniLM-L6-v2, commit: 1110a243fdf4706b3f48f1d95db1a4f5529b4d41, depth: 6, context_depth: 5}
    - base: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
      commit: e8f8c211226b894fcb81acc59f3b34ba3efd5f42
      depth: 12
      context_depth: 11
  swapped: 0.08 # the share of labelled words in whose place another word is put
  lemmatised: 0.12 # the share of words that are shown as their lemma
  misread: 0.015 # the share of words with a wrong letter
  head: {definitions: 0.5, pairs: 0.5} # the shares of the maps in the finished head
  reach: 24 # pieces to each side of a word, when it has been tuned
  words: # of each source, and of each language of ELEXIS
    {wordnet: 430000, masc: 150000, glosses: 20000, elexis: 22000, wiktionary: 130000, littre: 130000, lewis-short: 140000}
  only_english: false
  strangers: 0.02 # the share of the longer words in unlabelled text that give their places to others
  least_weight: 0.3 # a word that teaches less than this is asked about less often

teacher:
  kind: labels
  network: &large
    {base: FacebookAI/xlm-roberta-large, commit: c23d21b0620b635a76227c604d44e43a9f0ee389, depth: 20, context_depth: 19}
  frozen: 9
  rank: 32 # of the changes to each matrix; null lets all of it change
  rate: 0.0005

careful-english-start: &careful-english
  kind: labels
  network: {base: sentence-transformers/all-mpnet-base-v2, commit: e8c3b32edf5434bc2275fc9bab85f82640a19130, depth: 11, context_depth: 4}
  only_english: true
  frozen: 1
  rank: 64
  rate: 0.0005

careful-start: &careful
  kind: labels
  network: {base: FacebookAI/xlm-roberta-base, commit: e73636d4f797dec63c3081bb6ed5c7b0bb3f2089, depth: 11, context_depth: 6}
  frozen: 2
  rank: 64
  rate: 0.0005

english-answers:
  kind: answers
  teachers:
    teacher: *large
    english-teacher: {base: sentence-transformers/all-mpnet-base-v2, commit: e8c3b32edf5434bc2275fc9bab85f82640a19130, depth: 10, context_depth: 9}
  characters:
    {en-addresses: 1100000, en-debates: 900000, en-novels: 1200000, en-citations: 1500000, en-wikipedia: 1200000, en-definitions: 250000}

other-answers:
  kind: answers
  teachers: {teacher: *large}
  characters:
    {de-plays: 1200000, de-europarl: 400000, de-wikipedia: 300000, fr-citations: 900000, fr-europarl: 250000,
     la-citations: 1000000, es-europarl: 1000000, it-europarl: 450000, sv-europarl: 500000, fi-europarl: 350000,
     fi-wikipedia: 350000, da-europarl: 300000, nl-europarl: 250000, pt-europarl: 250000, el-europarl: 80000,
     ru-wikipedia: 900000, tr-wikipedia: 80000, ar-wikipedia: 80000, id-wikipedia: 60000, eu-wikipedia: 40000,
     ka-wikipedia: 40000, kk-wikipedia: 40000, bn-wikipedia: 40000, ur-wikipedia: 40000, ko-wikipedia: 30000,
     ja-wikipedia: 30000, zh-wikipedia: 30000}

careful-english:
  <<: *careful-english
  kind: imitation
  start: careful-english-start
  answers: {english-answers: 1} # the share of each that a pass has
  passes: 1
  rate: 0.0004

careful:
  <<: *careful
  kind: imitation
  start: careful-start
  answers: {other-answers: 1, english-answers: 0.2}
  passes: 1
