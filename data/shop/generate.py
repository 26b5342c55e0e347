"""Writes orders.csv and customers.csv: two years of an invented shop. Needs NumPy and Polars.

Each customer orders at a pace of their own until they leave. Those who get late deliveries leave
sooner, and so do those on the free plan.
"""

from pathlib import Path

import numpy as np
import polars as pl

DAYS = 730


def shop(size: int, orders_each: float, seed: int = 0) -> tuple[pl.DataFrame, pl.DataFrame]:
    """`size` customers, and about `orders_each` orders for each, in the order of time."""
    random = np.random.default_rng(seed)
    is_free, lateness = random.random(size) < 0.6, random.beta(1, 5, size)
    joined = random.uniform(-0.6, 0.9, size) * DAYS
    stay = random.exponential(5 * DAYS, size) / (1 + is_free) / (0.3 + 6 * lateness)
    start = joined.clip(0)
    length = (start + stay).clip(max=DAYS) - start
    pace = random.lognormal(0, 0.7, size) * length
    buyer = np.repeat(np.arange(size), random.poisson(pace * orders_each / pace.mean()))
    count, taste = len(buyer), random.lognormal(2.3, 0.5, size)

    def moment(days: np.ndarray) -> pl.Series:
        minutes = (days * 1440).astype("timedelta64[m]")
        return pl.Series((np.datetime64("2023-01-01") + minutes).astype("datetime64[us]"))

    def one_of(names: list[str], places: np.ndarray) -> pl.Series:
        return pl.Series(names).gather(places.astype(np.uint8))

    items = 1 + random.poisson(2, count)
    orders = {
        "customer_id": buyer + 1,
        "ordered_at": moment(start[buyer] + random.random(count) * length[buyer]),
        "items": items,
        "spend": (items * taste[buyer] * random.lognormal(0, 0.4, count)).round(2),
        "delivery": one_of(["on time", "late"], random.random(count) < lateness[buyer]),
    }
    customers = {
        "customer_id": np.arange(size) + 1,
        "joined_on": moment(joined).dt.date(),
        "plan": one_of(["paid", "free"], is_free),
        "region": one_of(["north", "east", "south", "west"], random.integers(4, size=size)),
    }
    return pl.DataFrame(customers), pl.DataFrame(orders).sort("ordered_at", maintain_order=True)


if __name__ == "__main__":
    for name, table in zip(("customers", "orders"), shop(400, 22), strict=True):
        table.write_csv(Path(__file__).with_name(f"{name}.csv"), datetime_format="%Y-%m-%d %H:%M")
