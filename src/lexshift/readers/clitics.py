"""Part a word from the pronouns and articles that Romance languages tie to it: `l'homme`, `répond-il`.

A chunk of text does not show its language. So a clitic that is also an English or German word, as in
`head-on`, is parted only from what ends as the verb that would take it.
"""

import regex

_ELISION = regex.compile(
    r"""(?: [cçdjlmnstv] | \w*qu | (?:a|co|da|de|ne|su|que|be)ll | (?:a|da|de|ne|su|que)?gl | (?:ne)?anch
    | ch (?!'[ie]n|'[aou]) | (?:ness|ciasc|qualc|alc)?un | quest | com | dov | cos | quan[dt] | tutt | senz
    | sant | sott | buon | mezz | (?:v|tr|c)ent | \w{3,}ant | entr (?='e[ul]) )
    ' (?= [aeiouhyàáâèéêëìíîïòóôùúûæœ] | (?<=l') (?-i: \d | (?<![A-Z]{2}') [A-Z]{2} ) | (?<=\bj') )""",
    regex.VERBOSE | regex.IGNORECASE,
)
_FRENCH = r"""
      (?! (?<=\brendez) -vous$ ) (?<! \b(?:chez|entre) )
      (?: -(?:le|la|les) )? -(?:[nv]ous|[mt]oi|moy|lu[iy]|leur) (?: -(?:en|y|le|la|les) )?
    | (?: -(?:le|la|les) )? -[mtl]'(?:en|y) | -t-en
    | (?<= [aeà] ) -t['-](?:ils?|elles?|on)
    | (?<= [tdc] ) -(?:ils?|elles?) | (?<= t|ra ) -ce (?:-là)? | (?<= [sx] ) -tu | (?<= [sxeéè]|ai|ay|oy ) -je
    | (?<= [^w]ait|oit|eut|ient|[îû]t|[dfvru]it|\w{3}it|[fp]ut|est|[eo]nd|er[dt]|eurt|int|met|sort )
      (?<!wait) -on
    | (?<= \w{2}[es]|ez ) -(?:le|la|les) | (?<= ez|ons|[dint]s|vas|\w{3}es ) -(?:en|y)
    | (?<! \b(?:celui|celuy|celles?|ceux|par|de|jusques?) ) -(?:là|ci)
"""
_PORTUGUESE = r"""
      -(?:lh[eoa]s?|[nv]os|[nv]o-l[oa]s?)
    | (?<= [aeiouáéêíómrsz] ) (?<! \bper ) -[st]e (?: -(?:me|te|lhes?|[nv]os) )?
    | (?<= [oei]u|[aeo]m|[^e]ar|[ei]r|ei|[aáéêíóz]|ão|[^aeiou]o|ai|sse|ece|ixe|eve|[nrs][dt]e|lpe|ue ) -me
    | (?<= [áéêíóô]|mo|\w{2}[^aeiour]i|[^g]ri ) -l[oa]s? | (?<= [ae]m|ão|õe ) -n[oa]s?
    | (?<= \w{2}(?:[oei]u|ei|ia|[^aeiouh]a|ndo|sse|ece|eve|ido)|vi|viu|deu|vê|dá|fez ) -[oa]s?
    | (?<= [rzáêí] ) -(?:[mst]e|lhes?|[nv]os|l[oa]s?) -(?:ei|ás?|emos|eis|ão|ias?|íamos|iam)
"""
_CATALAN = r"""
      (?<= [aei]r|nt|[ei]u|em ) (?: -(?:[mst]e|[nv]os|l[aoi]|l[eo]s|ne|h[io]) ){1,2}
      (?: '(?:n|ls?) )? (?<!per-se|ear-me)
    | (?<= [aei]r|nt|[ei]u|em|\w{3}[ae] ) -(?: [mtsln]'h[io] | [mst]e'(?:n|ls?) )
    | (?<= \w{3}a ) (?: -(?:li|h[io]) | '(?:ls?|ns) )
"""
_ROMANIAN = r"""
      (?<= \b(?:[cilmnsv]|[mțţșş]i|[lnt]e) ) -(?:a[imrușş]?|a[țţ]i|o) | (?<= \b(?:în|din|prin)tr ) -(?:o|un)
    | (?<= ă|ndu|[țţ]i ) -(?:[ilo]|[mțţșş]i|[lnst]e|[mv]ă)
"""
_WITH_CLITICS = regex.compile(
    rf"\p{{L}}[\p{{L}}\p{{M}}·]* (?:{_FRENCH}|{_PORTUGUESE}|{_CATALAN}|{_ROMANIAN})", regex.VERBOSE
)
_TIE = regex.compile("[-']")


def parted(word: str) -> list[str]:
    """The words in what the tokeniser took for one, without the hyphens and apostrophes that tied them."""
    words = []
    while "'" in word and (elided := _ELISION.match(word)):
        words.append(elided[0][:-1])
        word = word[elided.end() :]
    # A capital marks a name or a label, as in Vitamin-A, unless the whole word is in capitals.
    is_shouted = word.isupper() and len(word.rpartition("-")[2]) > 1
    if _WITH_CLITICS.fullmatch(word.lower() if is_shouted else word[:1].lower() + word[1:]):
        return [*words, *_TIE.split(word)]
    return [*words, word]
