import contextlib
import hashlib
import io
import random
import shutil
import socket
import stat
import zipfile

import pytest
from standins import Reply, diacr_files, semeval_files, serve, write_files, zipped

from lexshift.datasets.archive import unpack
from lexshift.datasets.card import load_card, make_card
from lexshift.datasets.fetch import FORMAT, fetch, source_digest
from lexshift.errors import InputError, LexshiftError, LexshiftWarning

TOP = "semeval2020_ulscd_lat"
FILES = semeval_files("semeval-latin", sentences=100)
ARCHIVE = zipped(FILES, TOP)
NAME = f"{TOP}.zip"
PAGE = b"\n<!DOCTYPE html><html><body>Please log in</body></html>"


def changed_source(name, **source):
    card = load_card(name).model_dump()
    return make_card(**card | {"source": card["source"] | source})


def latin(server, **source):
    return changed_source("semeval-latin", url=f"{server.url}/{NAME}", **source)


def run(card, root):
    fetch(card, root, root / "fetched", root / "downloads")
    return FORMAT.read(root / "fetched")


def files_under(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def with_link():
    data, link = io.BytesIO(ARCHIVE), zipfile.ZipInfo(f"{TOP}/link")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    with zipfile.ZipFile(data, "a") as archive:
        archive.writestr(link, "targets.txt")
    return data.getvalue()


def test_a_download_is_hashed_kept_and_made_once(tmp_path, capsys):
    with serve({NAME: ARCHIVE}) as server:
        sha256 = hashlib.sha256(ARCHIVE).hexdigest()
        card = latin(server, sha256=sha256.upper())
        before = source_digest(card, tmp_path, tmp_path / "fetched")
        assert server.requests == []
        assert run(card, tmp_path)["sha256"] == sha256
        first = files_under(tmp_path / "fetched")
        run(card, tmp_path)
    assert server.requests == [NAME]
    assert server.agent.startswith("lexshift/")
    assert files_under(tmp_path / "fetched") == first
    assert list(files_under(tmp_path / "downloads").values()) == [ARCHIVE]
    assert source_digest(card, tmp_path, tmp_path / "fetched") == before
    assert "Downloading" in capsys.readouterr().err


@pytest.mark.parametrize("fault", [Reply(status=503), Reply(ARCHIVE, cut=500)], ids=range(2))
def test_a_passing_fault_is_retried(tmp_path, fault):
    with serve({NAME: [fault, fault, ARCHIVE]}) as server:
        run(latin(server), tmp_path)
    assert len(server.requests) == 3
    assert list(files_under(tmp_path / "downloads").values()) == [ARCHIVE]


def test_a_damaged_earlier_download_is_replaced(tmp_path):
    with serve({NAME: ARCHIVE}) as server:
        run(latin(server), tmp_path)
        (kept,) = (tmp_path / "downloads").iterdir()
        kept.write_bytes(ARCHIVE[:-100])
        with pytest.raises(InputError, match="downloads it afresh"):
            run(latin(server), tmp_path)
        run(latin(server), tmp_path)
    assert kept.read_bytes() == ARCHIVE


BAD_REPLIES = {
    "Connection broken": (Reply(ARCHIVE, cut=500), 4),
    "not a zip file": (ARCHIVE[:-200], 1),
    "Cannot unpack": (ARCHIVE[:1000] + bytes(50) + ARCHIVE[1050:], 1),
    "503 Server Error": (Reply(status=503), 4),
    "404 Client Error": (Reply(PAGE, 404), 4),
    "two files of one name": (zipped({"a/b": b"x", "a\\b": b"y"}), 1),
    "a web page": (PAGE, 1),
    "escaped.txt' leads out": (zipped({**FILES, "../../escaped.txt": b"x"}, TOP), 1),
    "backwards' leads out": (zipped({**FILES, "..\\backwards": b"x"}), 1),
    "is a link": (with_link(), 1),
    "would expand": (zipped({**FILES, "zeros": bytes(34_000_000)}, TOP), 1),
    "not in SemEval's layout": (zipped({"a.txt": b"x"}), 1),
}


@pytest.mark.parametrize("message", BAD_REPLIES)
def test_a_bad_download_is_refused_and_leaves_nothing(tmp_path, message):
    reply, tries = BAD_REPLIES[message]
    with serve({NAME: reply}) as server, pytest.raises(LexshiftError, match=message) as refusal:
        run(latin(server), tmp_path)
    assert server.url in str(refusal.value) and "corpora/semeval-latin" in str(refusal.value)
    assert len(server.requests) == tries
    assert [path.name for path in tmp_path.rglob("*")] == ["downloads"]


def test_an_absolute_name_is_refused(tmp_path):
    (tmp_path / "a.zip").write_bytes(zipped({str(tmp_path / "escaped"): b"x"}))
    with pytest.raises(InputError, match="leads out"):
        unpack(tmp_path / "a.zip", tmp_path / "out", "a.zip")
    assert [path.name for path in tmp_path.iterdir()] == ["a.zip"]


def test_backslashes_separate_folders(tmp_path):
    (tmp_path / "a.zip").write_bytes(zipped({"a\\b.txt": b"x"}))
    unpack(tmp_path / "a.zip", tmp_path / "out", "a.zip")
    assert (tmp_path / "out/a/b.txt").read_bytes() == b"x"


def test_a_wrong_checksum_is_refused(tmp_path):
    with serve({NAME: ARCHIVE}) as server, pytest.raises(InputError, match="the card expects 0000"):
        run(latin(server, sha256="0" * 64), tmp_path)
    assert files_under(tmp_path) == {}


def test_a_silent_server_is_explained(tmp_path, monkeypatch):
    monkeypatch.setattr("lexshift.datasets.download.TIMEOUT_SECONDS", 0.02)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        card = changed_source("semeval-latin", url=f"http://127.0.0.1:{silent.getsockname()[1]}/{NAME}")
        with pytest.raises(LexshiftError, match=r"timed out.*To work offline"):
            run(card, tmp_path)


def test_a_mutated_archive_is_unpacked_whole_or_refused(tmp_path):
    files = {"a/one.txt": b"one " * 20, "two.txt": b"two"}
    rng, refused = random.Random(0), 0
    for _ in range(300):
        data = bytearray(zipped(files))
        for _ in range(rng.randint(1, 3)):
            data[rng.randrange(len(data))] = rng.randrange(256)
        (tmp_path / "a.zip").write_bytes(data)
        with contextlib.suppress(InputError):
            unpack(tmp_path / "a.zip", tmp_path / "out", "a.zip")
            assert set(files_under(tmp_path / "out").values()) <= set(files.values())
            shutil.rmtree(tmp_path / "out")
            continue
        refused += 1
        assert [path.name for path in tmp_path.iterdir()] == ["a.zip"]
    assert refused > 100


OFFLINE = {
    "official archive": {NAME: ARCHIVE},
    "archive in the dataset's folder": {"semeval-latin/any.zip": zipped(FILES)},
    "folder": {f"semeval-latin/{name}": data for name, data in FILES.items()},
    "top folder": {f"semeval-latin/{TOP}/{name}": data for name, data in FILES.items()},
    "official folder": {f"{TOP}/{name}": data for name, data in FILES.items()},
}


@pytest.mark.parametrize("form", OFFLINE)
def test_an_offline_copy_gives_what_the_download_gives(tmp_path, form):
    with serve({NAME: ARCHIVE}) as server:
        write_files(tmp_path / "offline/corpora", OFFLINE[form])
        run(latin(server), tmp_path / "offline")
        assert server.requests == []
        run(latin(server), tmp_path / "online")
    offline, online = (files_under(tmp_path / root / "fetched") for root in ("offline", "online"))
    assert {name.name for name in online if offline[name] != online[name]} == {"manifest.json"}


def test_a_users_bad_archive_is_named_and_kept(tmp_path):
    write_files(tmp_path / "corpora", {NAME: ARCHIVE[:999]})
    with serve({}) as server, pytest.raises(InputError, match=f"corpora/{NAME}: File is not a zip"):
        run(latin(server), tmp_path)
    assert list(files_under(tmp_path).values()) == [ARCHIVE[:999]]


def test_bad_gold_is_named_inside_its_archive(tmp_path):
    write_files(tmp_path, {NAME: zipped(FILES | {"truth/binary.txt": b"mus\t1\nmus\t0\n"}, TOP)})
    with pytest.raises(InputError, match=f"{NAME}: {TOP}/truth/binary.txt"):
        run(load_card(str(tmp_path / NAME)), tmp_path)


@pytest.mark.filterwarnings("ignore:The corpus is too small")
def test_an_archive_without_truth_says_where_the_gold_is(tmp_path, build):
    early = zipped(semeval_files("semeval-latin", truth=False, sentences=100), TOP)
    with serve({NAME: early}) as server, pytest.warns(LexshiftWarning, match="zenodo.org/record/3931969"):
        dataset = build(latin(server))
    assert (len(dataset.targets), dataset.binary, dataset.graded) == (10, {}, {})


def test_diacr_names_the_form_and_the_folder_and_downloads_only_gold(tmp_path):
    files = diacr_files(sentences=50)
    with serve({"gold.txt": [PAGE, files.pop("gold.txt")]}) as server:
        card = changed_source("diacr-ita", gold_url=f"{server.url}/gold.txt")
        with pytest.raises(
            InputError, match=r"diacr-ita.github.io.*T0.txt.gz and T1.txt.gz in .*corpora/diacr"
        ):
            run(card, tmp_path)
        write_files(tmp_path / "corpora/diacr-ita", files)
        with pytest.raises(InputError, match=r"web page.*corpora/diacr-ita/gold.txt"):
            run(card, tmp_path)
        run(card, tmp_path)
    assert server.requests == ["gold.txt"] * 2
    assert '"topo": 1' in (tmp_path / "fetched/binary.json").read_text()


def test_the_digest_follows_the_card_and_its_files_but_not_their_place(tmp_path):
    keys = {"source": {"paths": ["corpora/own"]}, "targets": "words.txt"}
    card, files = make_card("own", **keys), {"corpora/own/1900.txt": b"a b", "words.txt": b"a"}
    first = source_digest(card, write_files(tmp_path / "a", files))
    assert source_digest(card, write_files(tmp_path / "b", files | {"corpora/own/.DS_Store": b"x"})) == first
    others = [
        source_digest(make_card("own", **keys, reading={"every": 10}), tmp_path / "a"),
        source_digest(card, write_files(tmp_path / "c", files | {"words.txt": b"b"})),
        source_digest(card, write_files(tmp_path / "d", files | {"corpora/own/1900.txt": b"a c"})),
        source_digest(card, tmp_path / "nothing"),
    ]
    assert len({first, *others}) == 5
    copies = [load_card(str(write_files(tmp_path / place / "latin", FILES))) for place in "ef"]
    assert source_digest(copies[0], tmp_path) == source_digest(copies[1], tmp_path)


def test_a_clone_without_the_licensed_files_has_the_same_digest(tmp_path):
    card, first, clone = load_card("diacr-ita"), tmp_path / "first", tmp_path / "clone"
    write_files(first / "corpora/diacr-ita", diacr_files(sentences=20))
    expected = source_digest(card, first, first / "fetched")
    run(card, first)
    shutil.copytree(first / "fetched", clone / "fetched")
    assert source_digest(card, clone) == source_digest(card, first)
    assert source_digest(card, clone, clone / "fetched") == expected
    write_files(first / "corpora/diacr-ita", diacr_files(seed=1, sentences=20))
    assert source_digest(card, first, first / "fetched") != expected
