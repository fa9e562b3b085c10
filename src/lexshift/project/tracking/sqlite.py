"""The little that is done on MLflow's SQLite tables directly.

MLflow has no call that moves artifacts. And importing it takes longer than all else in a command that has
nothing to log, so such a command asks here.
"""

import json
import re
import sqlite3
import time
from collections.abc import Collection, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from lexshift.files import digest, file_digest
from lexshift.project.tracking.artifacts import local_folder

_OWN_FOLDER = re.compile(r"(?:file:|/|\w:).*[/\\]mlruns[/\\](lexshift|\d+)")
_SERVED_FOLDER = re.compile(r"file:.*/mlartifacts/(\d+)")


def follow_move(database: Path) -> None:
    """Point the artifacts' addresses, which MLflow keeps absolute, at the folder beside the database."""
    with _transaction(database) as connection:
        if not connection.execute("SELECT 1 FROM sqlite_master WHERE name = 'experiments'").fetchone():
            return
        ours = """SELECT experiment_id, artifact_location FROM experiments WHERE name = 'lexshift'
            OR experiment_id IN (SELECT experiment_id FROM experiment_tags WHERE key LIKE '%.leaderboard')"""
        for experiment, old in connection.execute(ours).fetchall():
            if found := _OWN_FOLDER.fullmatch(old):
                folder = database.parent / "mlruns" / found[1]
                is_ours = found[1] == "lexshift" or folder.is_dir()
                new = folder.as_uri() if is_ours and local_folder(old, database) != folder else old
            elif found := _SERVED_FOLDER.fullmatch(old):  # the first release put this in a server's place
                new = f"mlflow-artifacts:/{found[1]}"
            else:
                continue
            if new != old:
                values = {"old": old, "new": new, "id": experiment}
                connection.execute(
                    "UPDATE experiments SET artifact_location = :new WHERE experiment_id = :id", values
                )
                connection.execute(
                    "UPDATE runs SET artifact_uri = replace(artifact_uri, :old, :new) "
                    "WHERE experiment_id = :id",
                    values,
                )


def state(database: Path, run_ids: Collection[str]) -> str | None:
    """A hash that changes if one of these runs or its files is lost, deleted or moved. None if unreadable."""
    query = """SELECT artifact_uri, run_uuid, status, runs.lifecycle_stage, experiments.name,
        experiments.lifecycle_stage FROM runs JOIN experiments USING (experiment_id)
        WHERE run_uuid IN (SELECT value FROM json_each(?)) ORDER BY run_uuid"""
    try:
        with _transaction(database) as connection:
            rows = connection.execute(query, [json.dumps(list(run_ids))]).fetchall()
    except sqlite3.Error:
        return None
    folders = filter(None, (local_folder(row[0], database) for row in rows))
    files = {
        str(file): file_digest(file) for folder in folders for file in folder.glob("*") if file.is_file()
    }
    return digest(rows, files)


def run_name(database: Path, run_id: str) -> str | None:
    with suppress(sqlite3.Error, TypeError), _transaction(database) as connection:
        return str(connection.execute("SELECT name FROM runs WHERE run_uuid = ?", [run_id]).fetchone()[0])
    return None


def annotate(database: Path, run_id: str, metrics: Mapping[str, float], tags: Mapping[str, str]) -> bool:
    """Do what `log_batch` does with finite metrics. If the tables differ, do nothing and say False."""
    points = [(key, value, int(time.time() * 1000), run_id) for key, value in metrics.items()]
    try:
        with _transaction(database) as connection:
            rename = "UPDATE runs SET name = coalesce(?, name) WHERE run_uuid = ?"
            if not connection.execute(rename, [tags.get("mlflow.runName"), run_id]).rowcount:
                return False
            for table in ("metrics", "latest_metrics"):
                columns = "key, value, timestamp, run_uuid, step, is_nan"
                connection.executemany(f"REPLACE INTO {table} ({columns}) VALUES (?, ?, ?, ?, 0, 0)", points)
            rows = [(*tag, run_id) for tag in tags.items()]
            connection.executemany("REPLACE INTO tags (key, value, run_uuid) VALUES (?, ?, ?)", rows)
    except sqlite3.Error:
        return False
    return True


@contextmanager
def _transaction(database: Path) -> Iterator[sqlite3.Connection]:
    existing = f"{database.as_uri()}?mode=rw"  # or a missing database would be made
    with closing(sqlite3.connect(existing, timeout=60, uri=True)) as connection, connection:
        yield connection
