"""Export checkpoints to int8 ONNX with optimum, and describe each folder in a manifest."""

import hashlib
import json
import re
import shutil
import tempfile
from pathlib import Path
from typing import Any

import onnx
import onnxruntime
import torch
from optimum.exporters.onnx import export, onnx_export_from_model
from optimum.exporters.onnx.model_configs import BertOnnxConfig
from optimum.onnxruntime import AutoQuantizationConfig, ORTQuantizer
from torch.nn import Parameter
from transformers import T5ForConditionalGeneration

from tactful.inference import lora, screen, tagger
from tactful.inference.context import Context
from tactful.inference.folder import FORMAT, MANIFEST
from tactful.rewrite.english import EDITS
from tactful_train.adapter.graph import write_adaptable
from tactful_train.detector.network import LABELS, OUTPUTS, DetectorNetwork
from tactful_train.sanitizer import network as tagging

NEUTRAL = {
    "calibration": {context.name.lower(): {"scale": 1.0, "shift": 0.0} for context in Context},
    "screen": {"bar": -1e9, "shift": 0.0},
}
"""Raw scores, and a first stage that clears nothing."""
LEAST_CONFIDENCE = {"en": 0.15, "zh": 0.15}
"""Rewrites that the sanitizer finds less likely than this are not offered. Chosen on dev."""
_SHAPE = [
    "vocab_size",
    "type_vocab_size",
    "hidden_size",
    "num_hidden_layers",
    "num_attention_heads",
    "intermediate_size",
    "max_position_embeddings",
    "layer_norm_eps",
    "attention_probs_dropout_prob",
]
_IN_FLOATS = re.compile(
    r"/self/MatMul(?:_1)?$|^/(?:toxic_head|span_head|category|severity|intent|going)/"
)


class _DetectorConfig(BertOnnxConfig):
    """Texts are scored one at a time, so there is no padding to mask."""

    @property
    def inputs(self) -> dict[str, dict[int, str]]:
        return {
            name: {0: "batch_size", 1: "sequence_length"}
            for name in ("input_ids", "token_type_ids")
        }

    @property
    def outputs(self) -> dict[str, dict[int, str]]:
        return {name: {0: "batch_size"} for name in OUTPUTS} | {"span": self.inputs["input_ids"]}


def detector(checkpoint: Path, first_stage: Path, out: Path) -> None:
    """The calibration is left neutral here: `calibrate` fits it on the exported file."""
    model = DetectorNetwork.from_pretrained(checkpoint, attn_implementation="eager").eval()
    with tempfile.TemporaryDirectory() as scratch:
        graph = Path(scratch, "model.onnx")
        model.config.save_pretrained(scratch)
        export(model, _DetectorConfig(model.config), graph, disable_dynamic_axes_fix=True)
        _quantize(graph, _seven_bits(graph), out / lora.BASE)
    projections = write_adaptable(out, model.config.hidden_size)
    shape = {name: getattr(model.config, name) for name in _SHAPE}
    shutil.copy(checkpoint / "tokenizer.json", out)
    shutil.copy(first_stage, out / screen.FILE)
    write_manifest(
        out,
        labels=LABELS,
        adaptable={"width": model.config.hidden_size, "projections": projections, "config": shape},
        thresholds={"note": 0.5, "warn": 0.8, "fail": 0.95},
        span_threshold=0.5,
        abusive_threshold=0.6,
        **NEUTRAL,
    )


def sanitizer(english: Path, chinese: Path, learned: dict[str, Any], out: Path) -> None:
    _generator(english, out)
    _tagger(chinese, out)
    (out / EDITS).write_text(json.dumps(learned, ensure_ascii=False), encoding="utf-8")
    write_manifest(out, confidence=LEAST_CONFIDENCE)


def _tagger(checkpoint: Path, out: Path) -> None:
    model = tagging.TaggerNetwork.from_pretrained(checkpoint, attn_implementation="eager").eval()
    lengths = {
        name: {1: "piece_count" if "pieces" in name else "length"} for name in tagging.INPUTS
    }
    sample = tuple(
        torch.zeros(1, 4 if "pieces" in name else 6, dtype=torch.long) for name in lengths
    )
    with tempfile.TemporaryDirectory() as scratch:
        model.config.save_pretrained(scratch)
        torch.onnx.export(
            model,
            sample,
            graph := Path(scratch, "model.onnx"),
            input_names=tagging.INPUTS,
            output_names=tagging.OUTPUTS,
            dynamic_axes=lengths | {name: {1: "length"} for name in tagging.OUTPUTS},
            dynamo=False,
        )
        _quantize(graph, _seven_bits(graph), out / tagger.GRAPH)
    for name in (tagger.TOKENIZER, tagger.PHRASES):
        shutil.copy(checkpoint / name, out)


def _generator(checkpoint: Path, out: Path) -> None:
    model = T5ForConditionalGeneration.from_pretrained(checkpoint).eval()
    # Tied to the embeddings, the output layer would be expanded to floats at every load.
    model.lm_head.weight = Parameter(model.shared.weight.data * model.model_dim**-0.5)
    model.config.tie_word_embeddings = False
    with tempfile.TemporaryDirectory() as scratch:
        onnx_export_from_model(
            model, scratch, task="text2text-generation-with-past", do_validation=False
        )
        config = AutoQuantizationConfig.avx2(is_static=False, per_channel=False)
        _quantize(Path(scratch, "encoder_model.onnx"), config, out / "encoder.onnx")
        _quantize(Path(scratch, "decoder_model_merged.onnx"), config, out / "decoder.onnx")
    shutil.copy(checkpoint / "tokenizer.json", out)


def _seven_bits(graph: Path) -> Any:
    """Seven-bit signed weights are fast on every x86 CPU, and cannot saturate without VNNI.

    The heads and the products inside attention are small, and are quicker and truer in floats.
    """
    names = [node.name for node in onnx.load(graph).graph.node if _IN_FLOATS.search(node.name)]
    return AutoQuantizationConfig.avx512(
        is_static=False,
        per_channel=True,
        reduce_range=True,
        nodes_to_exclude=names + [f"{name}_MatMul" for name in names],
    )


def _quantize(graph: Path, config: Any, target: Path) -> None:
    ORTQuantizer.from_pretrained(graph.parent, file_name=graph.name).quantize(
        config, graph.parent / "int8"
    )
    target.parent.mkdir(parents=True, exist_ok=True)
    optimize(graph.parent / "int8" / f"{graph.stem}_quantized.onnx", target)


def optimize(graph: Path, target: Path) -> None:
    """Fuse operators now, not at every load. This level adds nothing specific to one CPU."""
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_EXTENDED
    options.optimized_model_filepath = str(target)
    options.log_severity_level = 3
    onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])


def write_manifest(folder: Path, **settings: Any) -> None:
    files = [path for path in folder.iterdir() if path.name not in (MANIFEST, "README.md")]
    hashes = {path.name: hashlib.sha256(path.read_bytes()).hexdigest() for path in files}
    manifest = settings | {"format": FORMAT, "sha256": hashes}
    (folder / MANIFEST).write_text(
        json.dumps(manifest, indent=2, sort_keys=True) + "\n", encoding="utf-8"
    )
