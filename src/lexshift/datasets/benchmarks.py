"""The published benchmarks, by name. Where their text comes from is in their cards."""

SEMEVAL_FOLDERS = {
    "semeval2020_ulscd_eng": "semeval-english",
    "semeval2020_ulscd_ger": "semeval-german",
    "semeval2020_ulscd_lat": "semeval-latin",
    "semeval2020_ulscd_swe": "semeval-swedish",
}
SEMEVAL = tuple(SEMEVAL_FOLDERS.values())
DIACR_ITA = "diacr-ita"
BENCHMARKS = (*SEMEVAL, DIACR_ITA)

STAND_IN_FOLDERS = {"latin-rebuilt": "semeval-latin"}
SEMEVAL_GOLD = "https://zenodo.org/record/3931969"
