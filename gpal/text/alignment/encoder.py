"""The first half of a multilingual transformer, run for the vectors of word pieces.

Words align best in a middle layer (Dou and Neubig, 2021), so the later layers are never loaded.
This module imports torch: import it only when there is something to encode.
"""

import threading
import warnings
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from transformers import AutoConfig, AutoModel, AutoTokenizer

from gpal.text.alignment.matching import Pieces

_BATCH_PIECES = 512  # more is no faster, as a batch then outgrows the processor's cache
_GPU_PIECES = 16_384
_OVERLAP = 8  # a window repeats an eighth of the one before, as context
_LEVELS = 63  # either side of zero: with 8 bits, AVX2's 16-bit sums of products would overflow


class PieceEncoder:
    """Gives each word piece of a text a vector that does not depend on the other texts."""

    def __init__(self, name: str, *, device: str = "cpu", local_files_only: bool = False) -> None:
        config = AutoConfig.from_pretrained(name, local_files_only=local_files_only)
        config.num_hidden_layers = max(config.num_hidden_layers // 2, 1)
        self._tokeniser = AutoTokenizer.from_pretrained(name, local_files_only=local_files_only)
        self._tokenising = threading.Lock()  # threads may share the model, but not a tokeniser
        self._window = min(self._tokeniser.model_max_length, config.max_position_embeddings)
        self._model = AutoModel.from_pretrained(
            name, config=config, dtype=torch.float32, local_files_only=local_files_only
        ).to(device)
        self._is_on_cpu = self._model.device.type == "cpu"
        if self._is_on_cpu and has_int8():
            for module in list(self._model.modules()):
                for label, child in module.named_children():
                    if isinstance(child, torch.nn.Linear):
                        setattr(module, label, Int8Linear(child))

    def encode(self, texts: Sequence[str]) -> list[Pieces]:
        """Return every piece of each text. A long text is read in overlapping windows."""
        with self._tokenising:
            windows = self._tokeniser(
                list(texts),
                truncation=True,
                max_length=self._window,
                stride=self._window // _OVERLAP,
                return_overflowing_tokens=True,
                return_offsets_mapping=True,
                return_special_tokens_mask=True,
            )
        spans: list[list[Any]] = [[] for _ in texts]
        vectors: list[list[Any]] = [[] for _ in texts]
        for text, offsets, special, states in zip(
            windows["overflow_to_sample_mapping"],
            windows["offset_mapping"],
            windows["special_tokens_mask"],
            self._hidden_states(windows["input_ids"]),
            strict=True,
        ):
            repeated = self._window // _OVERLAP if spans[text] else 0
            kept = np.flatnonzero(np.logical_not(special))[repeated:]
            spans[text].append(np.array(offsets, dtype=int).reshape(-1, 2)[kept])
            vectors[text].append(states[kept])
        return [Pieces(np.vstack(s), np.vstack(v)) for s, v in zip(spans, vectors, strict=True)]

    def _hidden_states(self, windows: list[list[int]]) -> list[Any]:
        """Return an array (pieces, width) for each window.

        A batch holds windows of one length. Padding would cost time, and its rounding errors,
        enlarged by int8, would make a text's vectors depend on its batch.
        """
        by_length = defaultdict(list)
        for row, window in enumerate(windows):
            by_length[len(window)].append(row)
        states: dict[int, Any] = {}
        with torch.inference_mode():
            for length, rows in by_length.items():
                size = max((_BATCH_PIECES if self._is_on_cpu else _GPU_PIECES) // length, 1)
                for start in range(0, len(rows), size):
                    batch = rows[start : start + size]
                    pieces = torch.tensor([windows[row] for row in batch])
                    output = self._model(pieces.to(self._model.device)).last_hidden_state
                    states.update(zip(batch, output.cpu().numpy(), strict=True))
        return [states[row] for row in range(len(windows))]


class Int8Linear(torch.nn.Module):  # type: ignore[misc]
    """A linear layer in 8-bit integers, with a scale for each piece and for each output.

    torch's `quantize_dynamic` has one scale for a whole batch. A few huge activations then set
    it, and LaBSE's vectors keep a cosine of only 0.8 with the exact ones; here they keep 0.99.
    """

    def __init__(self, layer: Any) -> None:
        super().__init__()
        weight = layer.weight.detach()
        scales = _largest(weight).ravel().double() / 127
        zeros = torch.zeros(len(weight), dtype=torch.long)
        with warnings.catch_warnings(action="ignore"):  # deprecated, with no successor in torch
            integers = torch.quantize_per_channel(weight, scales, zeros, 0, torch.qint8)
        self._weight = torch.ops.quantized.linear_prepack(integers, None)
        self._bias = torch.zeros(len(weight)) if layer.bias is None else layer.bias.detach()

    def forward(self, inputs: Any) -> Any:
        scales = _largest(inputs)
        product = torch.ops.quantized.linear_with_input_q_dq_qweight_dq_output_fp32(
            inputs / scales, 1 / _LEVELS, _LEVELS + 1, self._weight
        )
        return torch.addcmul(self._bias, product, scales, out=product)


def has_int8() -> bool:
    """Return whether `Int8Linear` works here. If not, the layers stay in float32.

    PyTorch is removing its operators, and some ARM builds list them but cannot run them.
    """
    if "fbgemm" not in torch.backends.quantized.supported_engines:  # its fast kernels, for x86
        return False
    layer, inputs = torch.nn.Linear(16, 16), torch.linspace(-1, 1, 32).view(2, 16)
    try:
        with torch.inference_mode():
            return bool(torch.allclose(Int8Linear(layer)(inputs), layer(inputs), atol=0.05))
    except (AttributeError, RuntimeError):
        return False


def _largest(rows: Any) -> Any:
    """Return the largest magnitude in each row, kept above zero."""
    return torch.maximum(rows.amax(-1, keepdim=True), -rows.amin(-1, keepdim=True)).clamp_(1e-12)
