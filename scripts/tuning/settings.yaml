# What scripts/tuning/tune.py does. An encoder's own settings replace those under `common`. Its base, its depth
# and its window are those of src/lexshift/encoders/tunings/encoders.toml.
common:
  seed: 0
  # Lemmas that no label may name, so that the benchmarks stay tests. These are DWUG English's. The words of
  # brown-masc's part `test`, and every fourth of its part `dev`, are left out too.
  left_out: >-
    afternoon attack bag ball bar bit chairman chef circle contemplation donkey edge face fiction gas graft
    grain head heel include land lane lass maxim multitude ounce part pick pin plane player prop quilt rag
    rally record relationship risk savage stab stroke thump tip tree twist word
  definitions_by: english # the encoder whose untuned base reads WordNet's definitions
  numbers: float32 # bfloat16 is four times as fast on a processor that has it, and far slower on any other
  batch_pieces: 768
  passes: 1
  head_rate: 0.001
  swapped: 0.08 # the share of labelled words in whose place another word is put
  lemmatised: 0.12 # the share of words that are shown as their lemma
  misread: 0.015 # the share of words with a wrong letter
  teacher: careful-english # which must have been tuned in the same folder
  teacher_sentences: 20000 # that it reads, once for all of its pupils
  # How many words of each source a pass has, in the sentences that teach the most for their length.
  wordnet_words: 600000
  masc_words: 250000
  gloss_words: 80000
  taught_words: 0
  foreign_words: 0
  head: {definitions: 0.5, pairs: 0.5} # the shares of the maps in the finished head
  development_words: 80 # held out, and measured at the end
  development_uses: 40 # of each

careful-english:
  numbers: bfloat16
  frozen: 3
  rank: 32 # of the changes to each matrix; null lets all of it change
  rate: 0.0007

careful:
  numbers: bfloat16
  frozen: 4
  rank: 32
  rate: 0.0007
  wordnet_words: 450000
  masc_words: 170000
  gloss_words: 30000
  foreign_words: 120000

english:
  frozen: 0
  rank: null
  rate: 0.0002
  taught_words: 400000

multilingual:
  frozen: 2
  rank: null
  rate: 0.00015
  wordnet_words: 450000
  masc_words: 150000
  gloss_words: 30000
  taught_words: 150000
  foreign_words: 200000
