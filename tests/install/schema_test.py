#!/usr/bin/python3
"""Checks the installed JSON schema against the installed scenarios, and against mistakes."""

import json
import pathlib
import sys

import jsonschema
import yaml

GOOD = [
    "memcpy.channels: 4",
    "pe: {costs.task_switch: 3 cycles}",
    "fabric: {dims: 12x7}",
    "kernel: {name: Bandwidth_Test, direction: H2D, nonblock: null}",
    "kernel: {name: spmv, generate: {rows: 1e3}}",
    "x-anchors: {any: thing}",
]
BAD = [
    "memcpy: {chanels: 4}",
    "kernel: {name: absent}",
    "kernel: {name: matvec, pe_length: 5}",
    "kernel: {name: bandwidth_test, direction: up}",
    "kernel: {name: bandwidth_test, width: 0}",
    "fabric: {clock: [1, 2]}",
]

folder = pathlib.Path(sys.argv[1])
schema = json.loads((folder / "scenario.schema.json").read_text())
jsonschema.Draft7Validator.check_schema(schema)
validator = jsonschema.Draft7Validator(schema)

shipped = [path.read_text() for path in folder.rglob("*.yaml")]
assert shipped
for text in GOOD + shipped:
    validator.validate(yaml.safe_load(text))
for text in BAD:
    assert not validator.is_valid(yaml.safe_load(text)), text
