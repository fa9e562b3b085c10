# What scripts/tuning/tune.py does. An encoder's own settings replace those under `common`.
common:
  seed: 0
  # Lemmas that no label may name, so that the benchmarks stay tests. These are DWUG English's. The words of
  # brown-masc's part `test`, and every fourth of its part `dev`, are left out too.
  left_out: >-
    afternoon attack bag ball bar bit chairman chef circle contemplation donkey edge face fiction gas graft
    grain head heel include land lane lass maxim multitude ounce part pick pin plane player prop quilt rag
    rally record relationship risk savage stab stroke thump tip tree twist word
  definitions_by: sentence-transformers/all-MiniLM-L6-v2
  batch_pieces: 512
  most_steps: 1150 # a step takes about a second on one core
  rate: 0.0002 # of the network's layers
  head_rate: 0.001
  swapped: 0.08 # the share of labelled words in whose place another word is put
  lemmatised: 0.12 # the share of words that are shown as their lemma
  misread: 0.015 # the share of words with a wrong letter
  development_words: 40 # held out, and measured at the end
  development_uses: 60 # of each

english:
  base: sentence-transformers/all-MiniLM-L12-v2
  commit: a50ef00143b4d5391434df20ae11632588ac25be
  depth: 6
  frozen: 1
  # How many words are trained on, in the sentences that teach the most for their length.
  wordnet_words: 530000
  masc_words: 190000

multilingual:
  base: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
  commit: e8f8c211226b894fcb81acc59f3b34ba3efd5f42
  depth: 8
  frozen: 3
  wordnet_words: 150000
  masc_words: 45000
