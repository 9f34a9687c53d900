"""Print the best stocks of each run on the scores topic. docs/outputs.md describes the message."""

import argparse
import json
from datetime import datetime
from typing import Any

from confluent_kafka import Consumer, KafkaException


def show(run: dict[str, Any], top: int) -> None:
    reasons = ",".join(degradation["reason"] for degradation in run["degraded"])
    print(run["date"], run["signal"], run["kind"], run["id"], f"degraded=[{reasons}]")
    for rank, symbol, score in sorted(zip(run["rank"], run["symbol"], run["score"], strict=True))[:top]:
        print(f"{rank:4d} {symbol} {score!r}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--brokers", default="127.0.0.1:9092")
    parser.add_argument("--topic", default="alpha.scores")
    parser.add_argument("--group", default="top-scores-python")
    parser.add_argument("--top", type=int, default=5, help="stocks to print for each run")
    parser.add_argument("--runs", type=int, default=0, help="end after this many runs; 0 goes on for ever")
    args = parser.parse_args()

    consumer = Consumer({"bootstrap.servers": args.brokers, "group.id": args.group, "auto.offset.reset": "earliest"})
    consumer.subscribe([args.topic])
    latest: dict[tuple[str, str, str], datetime] = {}
    shown = 0
    try:
        while args.runs == 0 or shown < args.runs:
            message = consumer.poll(1.0)
            if message is None:
                continue
            if message.error():
                raise KafkaException(message.error())
            run = json.loads(message.value() or b"{}")
            if run.get("format") != 1:
                raise SystemExit(f"offset {message.offset()} is not in format 1")
            # A publication can come twice, even after the one that replaced it.
            key, published = (run["signal"], run["date"], run["kind"]), datetime.fromisoformat(run["published_at"])
            if key not in latest or published > latest[key]:
                latest[key] = published
                show(run, args.top)
                shown += 1
    finally:
        consumer.close()


if __name__ == "__main__":
    main()
