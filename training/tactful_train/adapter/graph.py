"""Between the exported graph and PyTorch: its weights back as floats, and places for adapters."""

import re
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper
from transformers import BertConfig

from tactful.inference import lora
from tactful.inference.folder import ModelFolder
from tactful_train.detector.network import DetectorNetwork

_PRODUCT = re.compile(r"/bert/encoder/(layer\.\d+/.*)/MatMul_quant")
_PROJECTION = re.compile(r"/bert/encoder/layer\.(\d+)/attention/self/(query|value)/MatMul_quant")
_SMALL = 4096
"""Tensors up to this many bytes stay in the adaptable graph's own file."""


def dequantized(folder: ModelFolder) -> DetectorNetwork:
    """The very model that ships, so that what is learned on it holds for the int8 graph."""
    graph = onnx.load_from_string(folder.read(lora.BASE)).graph
    stored = {tensor.name: numpy_helper.to_array(tensor) for tensor in graph.initializer}

    def floats(name: str) -> Any:
        stem = name.removesuffix("_quantized")
        if stem == name:
            return stored[name]
        return (stored[name].astype(np.float32) - stored[f"{stem}_zero_point"]) * stored[
            f"{stem}_scale"
        ]

    weights = {name.removesuffix("_quantized"): floats(name) for name in stored if "::" not in name}
    weights |= {
        name.removesuffix("_Transposed"): stored[name].T for name in stored if "_Transposed" in name
    }
    for node in graph.node:
        if (product := _PRODUCT.fullmatch(node.name)) or node.name == "/span_head/MatMul":
            module = f"bert.encoder.{product[1].replace('/', '.')}" if product else "span_head"
            weights[f"{module}.weight"] = floats(node.input[1]).T
    model = DetectorNetwork(BertConfig(**folder.setting("adaptable", "config")))
    model.load_state_dict({name: torch.tensor(weights[name]) for name in model.state_dict()})
    return model


def write_adaptable(folder: Path, width: int) -> list[str]:
    """A copy of the graph with inputs for low-rank matrices. Returns the projections' names.

    It reads its large tensors from the base graph's file, so they are stored only once.
    """
    data = (folder / lora.BASE).read_bytes()
    model = onnx.load_from_string(data)
    graph, nodes, projections = model.graph, [], []
    makers = {output: node for node in graph.node for output in node.output}
    for node in graph.node:
        nodes.append(node)
        if found := _PROJECTION.fullmatch(node.name):
            projections.append(name := f"{found[1]}.{found[2]}")
            states, output = makers[node.input[0]].input[0], node.output[0]
            node.output[0] = f"{name}.base"
            nodes += [
                helper.make_node("MatMul", [states, f"{name}.a"], [f"{name}.low"]),
                helper.make_node("MatMul", [f"{name}.low", f"{name}.b"], [f"{name}.change"]),
                helper.make_node("Add", [f"{name}.base", f"{name}.change"], [output]),
            ]
            for side, shape in {"a": [width, f"{name}.rank"], "b": [f"{name}.rank", width]}.items():
                graph.input.append(
                    helper.make_tensor_value_info(f"{name}.{side}", TensorProto.FLOAT, shape)
                )
        elif node.name.startswith("/toxic_head/Gemm"):
            nodes.append(helper.make_node("Identity", node.input[:1], ["state"]))
            graph.output.append(
                helper.make_tensor_value_info("state", TensorProto.FLOAT, [1, 2 * width])
            )
    nodes = [onnx.NodeProto.FromString(node.SerializeToString()) for node in nodes]
    graph.ClearField("node")
    graph.node.extend(nodes)
    for tensor in graph.initializer:
        if len(raw := tensor.raw_data) > _SMALL:
            onnx.external_data_helper.set_external_data(
                tensor, lora.BASE, data.index(raw), len(raw)
            )
            tensor.ClearField("raw_data")
    (folder / lora.GRAPH).write_bytes(model.SerializeToString())
    return projections
