# What scripts/tuning/tune.py does. A step's own settings replace those under `common`.
common:
  seed: 0
  device: cuda
  numbers: bfloat16 # on a processor without bfloat16, float32 is far faster
  workers: 6 # processes that prepare the batches
  head_rate: 0.001
  definitions_by: # the untuned networks that read the English definitions, and the others
    - &small {base: sentence-transformers/all-MiniLM-L6-v2, commit: 1110a243fdf4706b3f48f1d95db1a4f5529b4d41, depth: 6}
    - &small-multilingual
      base: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
      commit: e8f8c211226b894fcb81acc59f3b34ba3efd5f42
      depth: 12
  words: # at most, of each source and of each language of ELEXIS
    {wordnet: 1100000, masc: 450000, glosses: 150000, elexis: 40000,
     wiktionary-en: 500000, littre-fr: 1200000, lewis-short-la: 700000}
  dictionaries: null # those that a teacher learns from, if not all
  lemmatised: 0.12 # the share of words that are shown as their lemma
  misread: 0.015 # the share of words with a wrong letter
  head: {definitions: 0.5, pairs: 0.5} # the shares of the maps in a teacher's finished head
  strangers: 0.02 # the share of the longer words in unlabelled text that give their places to others

# Teachers that differ a little are better together than any one of them.
multilingual-teacher: &teacher
  kind: labels
  network: &large {base: FacebookAI/xlm-roberta-large, commit: c23d21b0620b635a76227c604d44e43a9f0ee389, depth: 22}
  frozen: 10
  rank: 32 # of the changes to each matrix; null lets all of it change
  rate: 0.0005
  swapped: 0.08 # the share of labelled words in whose place another word is put
  pair_weight: 3 # of the loss of pairs, where that of the definitions has 1
  passes: 1
  batch_pieces: 3000
  workers: 2

best-teacher:
  <<: *teacher
  seed: 2
  network: &lower {<<: *large, depth: 21}
  frozen: 6
  rate: 0.0003
  swapped: 0.02
  pair_weight: 20
  batch_pieces: 3600

third-teacher: {<<: *teacher, seed: 1, rate: 0.00035, swapped: 0.04, pair_weight: 10, batch_pieces: 3600}

english-teacher:
  <<: *teacher
  seed: 1
  network: &mpnet {base: sentence-transformers/all-mpnet-base-v2, commit: e8c3b32edf5434bc2275fc9bab85f82640a19130, depth: 10}
  dictionaries: [wordnet-en]
  frozen: 3
  swapped: 0.03
  pair_weight: 10
  batch_pieces: 1700

english-answers:
  kind: answers
  teachers: {best-teacher: *lower, english-teacher: *mpnet, third-teacher: *large}
  batch_pieces: 30000
  characters: # at most
    {en-addresses: 8000000, en-debates: 8000000, en-novels: 4000000, en-books: 7000000, en-balanced: 8000000,
     en-citations: 4000000, en-wikipedia: 8000000, en-definitions: 2500000}

other-answers:
  kind: answers
  teachers: {best-teacher: *lower, multilingual-teacher: *large}
  batch_pieces: 30000
  characters:
    {de-plays: 7000000, de-europarl: 2500000, de-wikipedia: 2000000, de-genesis: 200000,
     fr-citations: 6000000, fr-europarl: 1500000, fr-genesis: 200000, la-citations: 6000000,
     es-europarl: 4000000, es-bible: 2000000, es-elexis: 300000, es-manuals: 500000,
     it-europarl: 4000000, it-elexis: 300000, sv-europarl: 4000000, sv-examples: 400000,
     fi-europarl: 2500000, fi-wikipedia: 2100000, fi-genesis: 200000, da-europarl: 2500000, da-elexis: 300000,
     nl-europarl: 2000000, nl-elexis: 300000, pt-europarl: 1000000, pt-books: 2000000, pt-elexis: 300000,
     ru-wikipedia: 500000, ru-manuals: 1200000, bg-elexis: 300000, et-elexis: 300000, hu-elexis: 300000,
     sl-elexis: 300000, el-europarl: 600000, nb-manuals: 600000, pl-manuals: 400000, cs-manuals: 400000,
     uk-manuals: 300000, hu-manuals: 200000, ca-manuals: 200000, hr-manuals: 200000, fa-manuals: 150000,
     vi-manuals: 100000, tr-wikipedia: 800000, ar-wikipedia: 400000, id-wikipedia: 400000, eu-wikipedia: 300000,
     ka-wikipedia: 200000, kk-wikipedia: 150000, bn-wikipedia: 200000, ur-wikipedia: 90000, ko-wikipedia: 200000,
     ja-wikipedia: 200000, zh-wikipedia: 200000, zh-manuals: 100000,
     en-wikipedia: 2000000, en-books: 1500000, en-balanced: 2000000, en-citations: 1000000}

# A pupil meets each of its context depths as often, so its manifest may name any of them.
careful-english: &pupil
  kind: imitation
  network: *mpnet
  start: null # a tuning to go on from
  context_depths: [2, 3, 4]
  answers: english-answers
  repeated: {} # how often a pass has a language's sentences, where that is more than once
  lemmatised: 0.01
  frozen: 0
  rank: 96
  rate: 0.001
  steps: 2700
  batch_pieces: 14000
  workers: 3

english: {<<: *pupil, network: *small, context_depths: [3, 4, 5], rank: null, rate: 0.0009, steps: 6000}

careful-start: &multilingual-pupil
  <<: *pupil
  network: {base: FacebookAI/xlm-roberta-base, commit: e73636d4f797dec63c3081bb6ed5c7b0bb3f2089, depth: 12}
  context_depths: [4, 6, 8]
  answers: other-answers
  repeated: {ru: 3, bg: 3, et: 2, sl: 2, hu: 2, zh: 2}
  frozen: 1
  rank: 112
  rate: 0.0008
  steps: 6000
  batch_pieces: 18000
  workers: 5

multilingual:
  <<: *multilingual-pupil
  network: {<<: *small-multilingual, depth: 10}
  context_depths: [4, 6]
  frozen: 0
  rank: null
  rate: 0.0007
  steps: 5500
  workers: 3

# The text above has hardly any Russian prose. These two steps are small enough for a processor.
russian-answers:
  kind: answers
  teachers: {best-teacher: *lower}
  device: cpu
  workers: 0
  batch_pieces: 4000
  characters:
    {ru-citations: 2900000, de-plays: 200000, fr-citations: 150000, la-citations: 100000, es-europarl: 60000,
     es-bible: 40000, it-europarl: 100000, sv-examples: 60000, sv-europarl: 40000, fi-wikipedia: 80000,
     da-europarl: 60000, nb-manuals: 40000, nl-europarl: 50000, pt-books: 50000, bg-elexis: 30000, et-elexis: 30000,
     hu-elexis: 30000, sl-elexis: 30000, tr-wikipedia: 20000, zh-wikipedia: 10000, en-balanced: 100000}

careful:
  <<: *multilingual-pupil
  start: careful-start
  context_depths: [8]
  answers: russian-answers
  repeated: {}
  device: cpu
  workers: 0
  rate: 0.00015
  head_rate: 0.0003
  steps: 400
  batch_pieces: 2800
