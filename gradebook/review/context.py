"""What every route works with."""

from dataclasses import dataclass, field
from pathlib import Path

from flask import current_app, g

from generator.record import Record
from gradebook.review.desk import Desk
from gradebook.review.refreshing import Refresher


@dataclass
class Review:
    folder: Path
    refresher: Refresher
    desk: Desk = field(default_factory=Desk)


def review() -> Review:
    running: Review = current_app.config["REVIEW"]
    return running


def open_record() -> Record:
    """The record, opened afresh for each request, since other commands may change it meanwhile."""
    if "record" not in g:
        g.record = Record(review().folder)
    record: Record = g.record
    return record


def close_record(error: BaseException | None) -> None:
    if record := g.pop("record", None):
        record.__exit__()
