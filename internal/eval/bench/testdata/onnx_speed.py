"""Prints the CPU seconds that ONNX Runtime takes to embed the lines of standard input.

    pip install onnxruntime 'tokenizers<1'
    python onnx_speed.py FOLDER BATCH

The folder has tokenizer.json and onnx/model.onnx. Loading is not counted.
"""

import sys
import time

import numpy
import onnxruntime
import tokenizers


def main(folder: str, batch: int) -> None:
    tokenizer = tokenizers.Tokenizer.from_file(folder + "/tokenizer.json")
    tokenizer.enable_padding()  # to the longest of a batch
    options = onnxruntime.SessionOptions()
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")  # idling is no work
    session = onnxruntime.InferenceSession(folder + "/onnx/model.onnx", options)

    def embed(texts: list[str]) -> None:
        encoded = tokenizer.encode_batch(texts)
        ids, mask = numpy.array([e.ids for e in encoded]), numpy.array([e.attention_mask for e in encoded])
        states = session.run(None, {"input_ids": ids, "attention_mask": mask, "token_type_ids": numpy.zeros_like(ids)})[0]
        (states * mask[..., None]).sum(axis=1)

    texts = sys.stdin.read().splitlines()
    embed(texts[:batch])
    start = time.process_time()
    for i in range(0, len(texts), batch):
        embed(texts[i : i + batch])
    print(time.process_time() - start)


main(sys.argv[1], int(sys.argv[2]))
