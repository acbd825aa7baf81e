"""The optimiser and the file format that the two small networks share."""

import tempfile

import numpy as np
import onnx
import onnxruntime
import torch
from onnx import helper, numpy_helper
from onnxruntime.quantization import QuantType, quantize_dynamic

NEWTON_SCHULZ = 3.4445, -4.775, 2.0315  # The coefficients of Jordan et al. (2024).
MOMENTUM, WARM_UP = 0.93, 0.02


class Optimiser:
    """Muon for the hidden layers' matrices, and Adam for the other weights.

    torch's own Muon works in bfloat16, which is very slow on a processor that lacks that type.
    """

    def __init__(self, network, matrices, rate, decay):
        self._network, self._rate, self._decay = network, rate, decay
        self._velocities = {matrix: torch.zeros_like(matrix) for matrix in matrices}
        others = [weights for weights in network.parameters() if weights not in self._velocities]
        self._adam = torch.optim.Adam(others, betas=(0.9, 0.98), fused=True)

    def step(self, loss, progress):
        """Take one step. The rate falls to nothing as `progress` goes from 0 to 1."""
        self._network.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(self._network.parameters(), 2.0)
        rate = self._rate * min((progress + 1e-4) / WARM_UP, 1, 1.4 * (1 - progress))
        self._adam.param_groups[0]["lr"] = rate
        self._adam.step()
        with torch.no_grad():
            for matrix, velocity in self._velocities.items():
                velocity.lerp_(matrix.grad, 1 - MOMENTUM)
                direction = orthogonalised(matrix.grad.lerp(velocity, MOMENTUM))
                matrix.mul_(1 - rate * self._decay)
                matrix.sub_(direction, alpha=rate * 0.2 * max(matrix.shape) ** 0.5)


def orthogonalised(matrix):
    """Bring a matrix's singular values near to 1."""
    if matrix.shape[0] > matrix.shape[1]:
        return orthogonalised(matrix.T).T
    linear, cubic, quintic = NEWTON_SCHULZ
    matrix = matrix / (matrix.norm() + 1e-12)
    for _ in range(4):
        gram = matrix @ matrix.T
        polynomial = torch.addmm(gram, gram, gram, beta=cubic, alpha=quintic)
        matrix = torch.addmm(matrix, polynomial, matrix, beta=linear)
    return matrix


def quantise(path):
    """Rewrite an ONNX file to multiply in int8. Seven bits keep AVX2's sums from saturating."""
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
    with tempfile.TemporaryDirectory() as folder:
        options.optimized_model_filepath = folded = f"{folder}/folded.onnx"
        onnxruntime.InferenceSession(path, options)
        kinds = ["MatMul", "LSTM"]
        quantize_dynamic(
            folded, path, kinds, per_channel=True, reduce_range=True, weight_type=QuantType.QInt8
        )


def export(module, inputs, outputs, path):
    """Write a module to an ONNX file, with its matrices stored in half precision.

    `inputs` has, for each name, an example and the names of its axes that vary.
    """
    torch.onnx.export(
        module.eval(),
        tuple(example for example, _ in inputs.values()),
        path,
        input_names=list(inputs),
        output_names=outputs,
        dynamic_axes={name: dict(enumerate(axes)) for name, (_, axes) in inputs.items()},
        opset_version=17,
        dynamo=False,
    )
    model = onnx.load(path)
    for tensor in model.graph.initializer:
        values, name = numpy_helper.to_array(tensor), tensor.name
        if values.dtype == np.float32 and values.ndim > 1:
            tensor.CopyFrom(numpy_helper.from_array(values.astype(np.float16), f"{name} (half)"))
            widen = helper.make_node("Cast", [tensor.name], [name], to=onnx.TensorProto.FLOAT)
            model.graph.node.insert(0, widen)
    for node in model.graph.node:
        node.doc_string = ""
    onnx.save(model, path)
