"""A caption for each table and figure, which can be read without the manual."""

_ACCURACY = "Accuracy in telling changed from stable target words"
_BOLD = "The best of each column is in bold."
_COSINE = "Cosine similarity between a word's vectors in the first and the last period"
_RULES = (
    "The Gaussian thresholds call a word changed if its similarity is below a cut, given by the mean mu and "
    "the standard deviation σ of the targets' similarities."
)
_SPEARMAN = "Spearman's rank correlation between the models' change scores and the graded gold"
_TESTS = "by a two-sided paired test over the target words, and the number of pairs that differ only by noise"

_CAPTIONS = {
    "corpora": "Size of each corpus in tokens, by period.",
    "parameters": "The parameters with which each model was trained.",
    "classes": "Number of target words with a gold label, and the shares of stable and changed ones.",
    "cosine_targets": f"{_COSINE}, over the target words. Lower means more change.",
    "cosine_dictionary": f"{_COSINE}, over all words with at least five uses in both.",
    "cosine_by_band": f"{_COSINE}, by the word's frequency.",
    "cosine_by_tag": f"{_COSINE}, by part of speech.",
    "published_cosine": f"{_COSINE}, beside the figures of the paper.",
    "published_accuracy": f"{_ACCURACY}, beside the figures of the paper.",
    "accuracy": f"{_ACCURACY}, by model and dataset. {_RULES} {_BOLD}",
    "accuracy_by_threshold": f"{_ACCURACY}, by model and threshold. {_RULES} {_BOLD}",
    "accuracy_intervals": f"{_ACCURACY}, by model and threshold, with intervals. {_BOLD}",
    "accuracy_averaged": f"{_ACCURACY}, by model and threshold, as a mean over the datasets. {_BOLD}",
    "accuracy_by_factor": f"{_ACCURACY}, when a word is called changed if its similarity is below "
    "mu - k sigma: k standard deviations below the targets' mean.",
    "accuracy_by_band": f"{_ACCURACY}, by threshold and by the word's frequency.",
    "accuracy_by_tag": f"{_ACCURACY}, by threshold and by part of speech.",
    "f1": f"Precision, recall and F1 for the changed target words, by model and threshold. {_BOLD}",
    "spearman": f"{_SPEARMAN}. {_BOLD}",
    "ari": f"Adjusted Rand index between the senses that each model found and the gold senses. {_BOLD}",
    "differences": f"Pairs of models that differ in accuracy or in Spearman's correlation, {_TESTS}.",
    "threshold_differences": f"Pairs of thresholds that differ in accuracy, {_TESTS}.",
    "called_changed": "Share of the words that each model calls changed, by threshold.",
    "most_changed": "The words to which each model gives the highest change scores.",
}
_INTERVALS = "Whiskers are 95% bootstrap intervals over the words."
_FIGURES = {
    "accuracy_by_threshold": f"{_ACCURACY}, by model and threshold. {_INTERVALS} The horizontal lines are "
    "what a constant answer scores. An oracle picks its cut by the gold labels, so it is an upper bound.",
    "accuracy_by_factor": f"{_CAPTIONS['accuracy_by_factor']} {_INTERVALS} A star is the best cut, picked by "
    "the gold labels.",
    "spearman": f"{_SPEARMAN}. {_INTERVALS}",
    "histograms": "Distribution of the words' scores under each model, as means over the runs, with a fitted "
    "Gaussian and each threshold's cut.",
}


def of_table(name: str) -> str:
    return _CAPTIONS.get(name, "")


def of_figure(name: str, dataset: str = "") -> str:
    return _FIGURES[name] + (f" The dataset is {dataset}." if dataset else "")
