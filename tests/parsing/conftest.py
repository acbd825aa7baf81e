import importlib
import logging

import pytest

from tests.parsing.treebank import TREES, conllu

NETWORK = """
    --no_pretrain --no_char --hidden_dim 32 --deep_biaff_hidden_dim 32 --word_emb_dim 32
    --tag_emb_dim 16 --num_layers 1 --dropout 0 --word_dropout 0 --word_cutoff 0 --optim adam
    --lr 0.02 --max_steps 60 --eval_interval 60 --no_second_optim --augment_nopunct 0
"""
TRAINERS = {
    "pos": ("tagger", NETWORK),
    "lemma": ("lemmatizer", "--dict_only"),
    "depparse": ("parser", NETWORK + "--no_checkpoint"),
}


@pytest.fixture(scope="session")
def stanza_models(tmp_path_factory):
    """A folder of real Stanza models, which have learnt the treebank by heart."""
    import torch

    torch.set_num_threads(1)
    folder = tmp_path_factory.mktemp("stanza")
    treebank = folder / "treebank.conllu"
    treebank.write_text(conllu(*TREES))
    for processor, (module, options) in TRAINERS.items():
        importlib.import_module(f"stanza.models.{module}").main(
            [
                *("--train_file", str(treebank), "--eval_file", str(treebank)),
                *("--save_dir", str(folder / "en" / processor), "--save_name", "default.pt"),
                *("--shorthand", "en_tiny", "--cpu", *options.split()),
            ]
        )
    logging.getLogger("stanza").setLevel(logging.INFO)  # The trainers leave it at DEBUG.
    (folder / "resources.json").write_text("{}")
    return folder
