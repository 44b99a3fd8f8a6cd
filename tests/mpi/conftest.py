import numpy as np
import pytest

from programs import Programs, save_csv, why_no_mpi


@pytest.fixture
def programs(tmp_path):
    if why := why_no_mpi():
        pytest.skip(why)
    return Programs(tmp_path)


@pytest.fixture
def survey(tmp_path):
    """A CSV file in which each kind of value lies in only some of the rows, and so on only some ranks."""
    random = np.random.default_rng(1)
    count = 20_011
    row = np.arange(count)
    x = np.round(random.normal(size=count) * 64) / 64
    x[-3] = 0.1  # The only position that float32 cannot hold.
    x[[9_000, 15_000]] = np.nan
    save_csv(
        tmp_path / "survey.csv",
        x=x,
        y=np.round(random.normal(size=count) * 64) / 64,
        h=np.round(random.normal(size=count) * 8) / 8,
        mass=np.where(row > 17_000, 50, 1) * np.round(random.random(count), 3),
        kind=np.where(row > 19_000, "late €", np.array(["oak", "ash", "NA", "elm"])[row * 4 // count]),
        day=np.datetime64("2024-01-01") + row // 100,
    )
    return "survey.csv"
