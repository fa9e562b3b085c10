"""A word's senses: finding, naming and learning them, and their history.

`inventory` has the model's samples. `accounts` joins them with what the user said and with the further uses
of `reading`, and gives each word one `Senses`, from which all that is shown of it is counted.
"""
