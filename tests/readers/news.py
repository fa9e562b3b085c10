"""Two invented articles in the layout of each export. A bar parts two paragraphs."""

ARTICLES = [
    {
        "title": "The ferry of March 2, 1961 returns",
        "source": "The Harbour Gazette",
        "year": 1991,
        "text": "The ferry left the quay at dawn, and the people who had waited all night in the rain "
        "went home without a word to the captain.|Subject: the tide, which nobody had asked about."
        "|IN the end it came back.",
    },
    {"title": "Mail is late again", "source": "Island Post", "year": 1992, "text": "The mail came by boat."},
]
SENTENCES = [
    "the ferry left the quay at dawn and the people who had waited all night in the rain went home without a "
    "word to the captain",
    *("subject the tide which nobody had asked about", "in the end it came back", "the mail came by boat"),
]


def _export(article, cover="", end=""):
    filled = (article.format(number=number, **one) for number, one in enumerate(ARTICLES, 1))
    return "|".join(filter(None, [cover, *filled, end])).replace("|", "\n\n").replace("¦", "|") + "\n"


NEXIS_COVER = (
    "Date and Time: Monday, December 18, 2023 9:14:00 AM CET|Job Number: 211|Documents (2)|"
    + "|".join(
        f"{number}. {one['title']}|Client/Matter: -None-|Search Terms: ferry"
        f"|Search Type: Terms and Connectors"
        "|Narrowed by:|Content Type Narrowed by|News Timeline: Jan 01, 1990 to Dec 31, 2020"
        for number, one in enumerate(ARTICLES, 1)
    )
)
_SUBJECTS = "; ".join(f"FERRIES AND BOATS ({share}%)" for share in range(80, 90))
_RULE = "_" * 60
EXPORTS = {
    "nexis": _export(
        "{title}|{source}|March 4, {year} Monday|Final Edition"
        "|Copyright 2004 Harbour Press All Rights Reserved"
        "|Section: LOCAL; Pg. 3|Length: 1,207 words|Byline: Ada Brook|Highlight: A summary of it.|More of it."
        "|Body|{text}|Graphic|A boat in the fog.|Classification|Language: ENGLISH|Publication-Type: Newspaper"
        f"|Subject: {_SUBJECTS}|Load-Date: June 9, 2004|End of Document",
        NEXIS_COVER,
    ),
    "nexis-german": _export(
        "{title}|{source}|Montag 4. März {year}|Copyright 2004 Hafenverlag Alle Rechte vorbehalten"
        "|Rubrik: LOKALES"
        "|Länge: 207 Wörter|Autor: Ada Brook|Textkörper|{text}|Load-Date: June 9, 2004|Ende des Dokuments"
    ),
    "nexis-french": _export(
        "{title}|{source}|lundi 1er avril {year}|Copyright 2004 Le Port Tous droits réservés|Rubrique : PORT"
        "|Longueur : 207 mots|Auteur : Ada Brook|Corps|{text}|Date de chargement : 9 juin 2004"
        "|Fin du document"
    ),
    "lexisnexis": _export(
        "          {number} of 2 DOCUMENTS|          {source}|          March 4, {year} Monday"
        "\n          Final Edition"
        "|{title}|BYLINE: Ada Brook|SECTION: LOCAL; Pg. 3|LENGTH: 207 words|DATELINE: Quay|{text}"
        f"|SUBJECT: {_SUBJECTS}|COMPANY: HARBOUR FERRIES INC. (60%)|LOAD-DATE: June 9, 2004|LANGUAGE: ENGLISH"
        "|GRAPHIC: A boat in the fog.|     Copyright 2004 Harbour Press\n     All Rights Reserved",
        "Download Request: Selected Items: 1-2|Time Of Request: Tuesday, March 12, 2013|Terms: (ferry)",
    ),
    "lexisnexis-german": _export(
        "Dokument {number} von 2|{source}|Montag 4. März {year}|{title}|AUTOR: Ada Brook"
        "|RUBRIK: LOKALES; S. 3"
        "|LÄNGE: 207 Wörter|{text}|UPDATE: 9. Juni 2004|SPRACHE: GERMAN; DEUTSCH|PUBLICATION-TYPE: Zeitung"
        "|Copyright 2004 Hafenverlag\nAlle Rechte vorbehalten"
    ),
    "lexisnexis-french": _export(
        "Document {number} de 2|{source}|4 mars {year} lundi|{title}|AUTEUR: Ada Brook|RUBRIQUE: PORT; Pg. 3"
        f"|LONGUEUR: 207 mots|{{text}}|SUJET: {_SUBJECTS}|DATE-CHARGEMENT: 9 juin 2004|LANGUE: FRENCH"
        "|Copyright 2004 Le Port\nTous Droits Réservés"
    ),
    "factiva": _export(
        "News|{title}|By Ada Brook|1,207 words|4 March {year}|15:32|{source}|HARGAZ|3|English"
        "|(c) 2004 Harbour Press. All rights reserved.|{text}|Harbour Press Ltd."
        "|Document HARGAZ0020040609dn340000{number}",
        end="Search Summary|Text ferry|Date All Dates|Results Found 2|Timestamp 18 December 2023 9:14",
    ),
    "factiva-german": _export(
        "{title}|Ada Brook|207 Wörter|4 März {year}|{source}|HARGAZ|Deutsch|Hafenverlag 2004.|{text}"
        "|Dokument HARGAZ0020040609dn340000{number}"
    ),
    "factiva-codes": _export(
        "SE|News|HD|{title}|BY|Ada Brook|WC|207 mots|PD|4 décembre {year}|SN|{source}|SC|HARGAZ|LA"
        "|Français|CY"
        "|(c) Le Port.|LP|{text}|NS|gcat : General News ¦ gtrans : Transport|PUB|Le Port|AN"
        "|Document HARGAZ0020040609dn340000{number}",
        "Factiva|Dow Jones",
        "© 2023 Factiva, Inc. Tous droits réservés.",
    ),
    "factiva-codes-in-line": _export(
        "HD {title}|BY Ada Brook|WC 207 words|PD 4 March {year}|SN {source}|SC HARGAZ|LA English"
        "|CY (c) Harbour Press"
        "|LP {text}|IN i74 : Water Transport|PUB Harbour Press|AN Document HARGAZ0020040609dn340000{number}"
    ),
    "proquest": _export(
        f"{_RULE}|Document {{number}} of 2|{{title}}|Author: Brook, Ada|https://example.org/docview/1"
        "|Abstract: A summary of it.|Links: Check for it|Full text: {text}|Credit: By Ada Brook"
        "|Subject: Ferries; Tides"
        "|A new label: Boats|Company / organization: Name: Harbour Ferries Inc.; NAICS: 483114|Title: {title}"
        "|Publication title: {source}; Quay|Publication year: {year}|Publication date: Mar 4, {year}"
        "|ProQuest document ID: 40{number}|Copyright: Copyright Harbour Press 2004|Last updated: 2017-11-02"
        "|Database: Newsstream",
        f"{_RULE}|Report Information from ProQuest\nDecember 18 2023 09:14|{_RULE}"
        f"|Table of contents|1. The ferry|2. Mail",
        f"{_RULE}|Contact ProQuest"
        f"|Copyright © 2023 ProQuest LLC. All rights reserved. - Terms and Conditions",
    ),
    "proquest-printed": _export(
        "{title}|Brook, Ada . {source} ; Quay [Quay]. 04 Mar {year}: 3.|ProQuest document link|ABSTRACT"
        "|A summary of it.|FULL TEXT|{text}|DETAILS|Subject:|Ferries; Tides|Publication title:|{source}; Quay"
        "|Publication date Mar 4, {year}|ProQuest document ID:|40{number}|Last updated:|2017-11-02"
        "|Database:|Newsstream"
        "|LINKS|Check the library",
        end="Database copyright © 2023 ProQuest LLC. All rights reserved."
        "|Terms and Conditions Contact ProQuest",
    ),
    "proquest-french": _export(
        f"{_RULE}|{{title}}|Auteur : Brook, Ada|Texte intégral : {{text}}|Sujet : Bacs|Titre : {{title}}"
        "|Titre de publication : {source}|Date de publication : 4 mars {year}"
        "|Dernière mise à jour : 2017-11-02"
    ),
    "proquest-german": _export(
        f"{_RULE}|{{title}}|Autor: Brook, Ada|Volltext: {{text}}|Thema: Fähren"
        f"|Titel der Publikation: {{source}}"
        "|Erscheinungsjahr: {year}|Zuletzt aktualisiert: 2017-11-02"
    ),
    "europresse": _export(
        "{source}|Port, lundi 4 mars {year} 207 mots, p. 16|{title}|Ada Brook|{text}"
        "|Illustration(s) :|Un bac."
        "|© 2004 Le Port. Tous droits réservés.|Numéro de document : news·20040609·LP·{number}"
        "|news·20040609·LP·{number}"
        "|Ce certificat est émis à une bibliothèque à des fins de visualisation personnelle et temporaire."
        "|Date d'émission : 2023-12-18"
    ),
}
_IN_PARAGRAPHS = [one | {"text": one["text"].replace("|", "<p>")} for one in ARTICLES]
EUROPRESSE_PAGES = {
    "articles": "<!DOCTYPE html><body>"
    + "".join(
        """<article><header><div><span class="DocPublicationName">{source}<br>no. 12</span></div>
        <div><span class="DocHeader">Port, lundi 4 mars {year} 207 mots, p. 16</span></div><p>LE PORT</p>
        <div class="titreArticle"><p class="sm-margin titreArticleVisu">{title}</p></div>
        <div class="docAuthors">Ada Brook</div></header><section><div class="DocText clearfix">
        <div class='docOcurrContainer'><p>{text}</div></div></section><aside><p>Un bac.</p></aside>
        <footer><small>© 2004 Le Port.</small>
        <p>Date d'émission : 2023-12-18</p></footer></article>""".format(**one)
        for one in _IN_PARAGRAPHS
    ),
    "tables": "<html><body>"
    + "".join(
        """<table><tr><td><span class="DocPublicationName">{source}</span><br>
        <span class="DocHeader">Port, </span>
        <span class="DocHeader">lundi 4 mars {year}, p. 16</span><br>
        <span class="TitreArticleVisu">{title}</span>
        <p>{text}</td></tr><tr><td>© 2004 Le Port.<p>Numéro de document : news·20040609·LP·1</td></tr></table>
        """.format(**one)
        for one in _IN_PARAGRAPHS
    ),
}
