package modeltest

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
)

// SentenceModel returns the files, by name, of a tiny sentence-transformers model. Each of at
// most 30 meanings is some words, such as "invoice bill", that it takes for the same. Other words mean nothing to it.
func SentenceModel(meanings ...string) map[string]string {
	const width, inner, positions = 64, 16, 32
	vocabulary := map[string]int{"[UNK]": 0, "[CLS]": 1, "[SEP]": 2}
	words := make([]float32, len(vocabulary)*width)
	for i, meaning := range meanings {
		for word := range strings.FieldsSeq(meaning) {
			vector := make([]float32, width)
			vector[2*i], vector[2*i+1] = 1, -1
			vocabulary[word], words = len(vocabulary), append(words, vector...)
		}
	}

	header, data, random := map[string]any{}, []byte(nil), rand.New(rand.NewPCG(9, 9))
	tensor := func(name string, values []float32, shape ...int) {
		start := len(data)
		data, _ = binary.Append(data, binary.LittleEndian, values) // floats always encode
		header[name] = map[string]any{"dtype": "F32", "shape": shape, "data_offsets": []int{start, len(data)}}
	}
	affine := func(name string, value func() float32, shape ...int) {
		weight := make([]float32, shape[0]*append(shape, 1)[1])
		for i := range weight {
			weight[i] = value()
		}
		tensor(name+".weight", weight, shape...)
		tensor(name+".bias", make([]float32, shape[0]), shape[0])
	}
	one, slight := func() float32 { return 1 }, func() float32 { return (random.Float32() - 0.5) / 20 }
	tensor("embeddings.word_embeddings.weight", words, len(vocabulary), width)
	tensor("embeddings.position_embeddings.weight", make([]float32, positions*width), positions, width)
	tensor("embeddings.token_type_embeddings.weight", make([]float32, 2*width), 2, width)
	for _, name := range []string{"embeddings", "encoder.layer.0.attention.output", "encoder.layer.0.output"} {
		affine(name+".LayerNorm", one, width)
	}
	for _, name := range []string{"self.query", "self.key", "self.value", "output.dense"} {
		affine("encoder.layer.0.attention."+name, slight, width, width)
	}
	affine("encoder.layer.0.intermediate.dense", slight, inner, width)
	affine("encoder.layer.0.output.dense", slight, width, inner)

	headerJSON, _ := json.Marshal(header) // so do these
	vocabularyJSON, _ := json.Marshal(vocabulary)
	return map[string]string{
		"model.safetensors": string(binary.LittleEndian.AppendUint64(nil, uint64(len(headerJSON)))) + string(headerJSON) + string(data),
		"config.json": fmt.Sprintf(`{"model_type": "bert", "vocab_size": %d, "hidden_size": %d, "intermediate_size": %d, "max_position_embeddings": %d,
			"num_attention_heads": 2, "num_hidden_layers": 1, "layer_norm_eps": 1}`, len(vocabulary), width, inner, positions),
		"tokenizer.json": fmt.Sprintf(`{"normalizer": {"type": "BertNormalizer", "lowercase": true}, "pre_tokenizer": {"type": "BertPreTokenizer"},
			"model": {"type": "WordPiece", "unk_token": "[UNK]", "continuing_subword_prefix": "##", "vocab": %s}}`, vocabularyJSON),
		"modules.json":          `[{"path": "", "type": "sentence_transformers.models.Transformer"}, {"path": "1_Pooling", "type": "sentence_transformers.models.Pooling"}]`,
		"1_Pooling/config.json": `{"pooling_mode_mean_tokens": true}`,
	}
}
