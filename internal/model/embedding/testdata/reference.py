"""Records what sentence-transformers makes of some texts, for reference_test.go.

Run it when a model joins offers.go, or its revision changes:

    pip install sentence-transformers
    python reference.py NAME@REVISION... > reference.json
"""

import base64
import json
import sys

import sentence_transformers

# A text is repeated so many times, which keeps the long ones short in the output.
TEXTS = [(text, 1) for text in [
    "",
    " \t\r\n",
    "The API listens on port 8080.",
    "swapped mux for chi; don't re-add gorilla/mux!",
    "Crème brûlée, São Paulo, Ångström, İstanbul, STRAẞE, ΟΔΥΣΣΕΥΣ",
    "Cre\u0300me bru\u0302le\u0301e, Vie\u0323\u0302t",  # accents as marks of their own
    "Счета хранятся семь лет.",
    "数据库每天凌晨三点备份。々〇⺀𠀀",
    "デプロイはカナリアを待ちます。ﾃﾞﾌﾟﾛｲ",
    "배포는 금요일에 하지 않는다",
    "يتم الاحتفاظ بالفواتير لمدة سَبْع سنوات",
    "बिल सात साल तक रखे जाते हैं ใบแจ้งหนี้ทำแล้ว",
    "Ship it 🚀👩‍💻 ❤️ 🇩🇪 👍🏽",
    "func (s *Store) Recall(ctx context.Context) error {\r\n\treturn x<<2 | y^z // $HOME `a`\r\n}",
    "https://example.com/a_b?c=1&d=%20#e, 1,234.50 € ± ½ ™ ﬁ Ｆｕｌｌ “quoted” — …",
    "\ufeffzero\u200bwidth\u00a0soft\u00adhyphen\x00nul\x07bell\x0bv\x85n\u2028line\ufffd\ue000 a▁b",
    "[CLS] a[SEP]b [MASK] [unk] <s> c</s>d <mask> <unk> ##ing",
]] + [
    ("x", 101),  # too long for a word
    ("The nightly job copies every invoice to cold storage. ", 100),  # too long for the model
    ("备份", 2000),
]


def record(name, revision):
    model = sentence_transformers.SentenceTransformer(name, revision=revision, device="cpu")
    for text, times in TEXTS:
        whole = text * times
        tokens = model.tokenizer(whole.strip(), truncation=True, max_length=model.max_seq_length)["input_ids"]
        vector = model.encode(whole, prompt="")
        # Sixteen bits change a cosine by less than a millionth.
        scaled = (vector / abs(vector).max() * 32767).round().astype("<i2")
        yield {"model": name, "text": text, "times": times, "tokens": tokens, "vector": base64.b64encode(scaled.tobytes()).decode()}


print("sentence-transformers", sentence_transformers.__version__, file=sys.stderr)
rows = [json.dumps(row, separators=(",", ":")) for pinned in sys.argv[1:] for row in record(*pinned.split("@"))]
print("[\n" + ",\n".join(rows) + "\n]")
