"""Train a small network on exported features and labels, and write what `dailyalpha models add` needs.

docs/own-models.md has the commands before and after.
"""

import argparse
import warnings
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.parquet as pq
import torch

KEYS = ["date", "symbol"]


def matrix(rows: pa.Table, columns: list[str]) -> torch.Tensor:
    return torch.from_numpy(np.column_stack([rows[name].to_numpy().astype(np.float32) for name in columns]))


def fit(examples: pa.Table, columns: list[str], epochs: int) -> torch.nn.Module:
    """Maximise each day's correlation with the rank of the label."""
    days = []
    for date in sorted(pc.unique(examples["date"]).to_pylist()):
        rows = examples.filter(pc.field("date") == date).sort_by("symbol")
        days.append((matrix(rows, columns), matrix(rows, ["label"]).ravel().argsort().argsort().float()))
    torch.manual_seed(0)
    # Any scaling of the inputs belongs in here too, as the engine feeds the graph the exported values.
    network = torch.nn.Sequential(torch.nn.Linear(len(columns), 32), torch.nn.Tanh(), torch.nn.Linear(32, 1))
    optimiser = torch.optim.AdamW(network.parameters(), lr=1e-3)
    for _ in range(epochs):
        for day in torch.randperm(len(days)).tolist():
            inputs, ranks = days[day]
            loss = -torch.corrcoef(torch.stack([network(inputs).ravel(), ranks]))[0, 1]
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
    return network.eval()


def write_graph(network: torch.nn.Module, width: int, path: Path) -> None:
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        torch.onnx.export(
            network,
            (torch.zeros(2, width),),
            path,
            input_names=["features"],
            output_names=["score"],
            dynamic_axes={"features": {0: "stocks"}, "score": {0: "stocks"}},
            dynamo=False,  # the newer exporter needs onnxscript, and external_data=False
        )


def write_reference(network: torch.nn.Module, features: pa.Table, columns: list[str], path: Path) -> None:
    """Score the last two days, each as one batch of all its stocks, as the engine will."""
    parts = []
    for date in sorted(pc.unique(features["date"]).to_pylist())[-2:]:
        rows = features.filter(pc.field("date") == date)
        with torch.no_grad():
            scores = network(matrix(rows, columns)).ravel().numpy()
        parts.append(rows.select(KEYS).append_column("score", pa.array(scores)))
    pyarrow.csv.write_csv(pa.concat_tables(parts), path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("features", type=Path, help="from dailyalpha export features")
    parser.add_argument("labels", type=Path, help="from dailyalpha export labels")
    parser.add_argument("--graph", type=Path, default=Path("mine.onnx"))
    parser.add_argument("--reference", type=Path, default=Path("reference.csv"))
    parser.add_argument("--epochs", type=int, default=4)
    args = parser.parse_args()

    features = pq.read_table(args.features)
    columns = [name for name in features.column_names if name not in KEYS]
    examples = features.join(pq.read_table(args.labels), KEYS, join_type="inner")
    network = fit(examples, columns, args.epochs)
    write_graph(network, len(columns), args.graph)
    write_reference(network, features, columns, args.reference)
    print(f"wrote {args.graph} and {args.reference}; --trained-to is {pc.max(examples['date'])}")


if __name__ == "__main__":
    main()
