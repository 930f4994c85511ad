// Package bert runs a sentence-transformers model of the BERT family on the CPU.
//
// [Pack] turns a model's published files into one block that needs no parsing, and
// [Load] uses that block in place, so a process that maps it pays only for the pages it touches.
package bert

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"strconv"
	"unsafe"
)

// A packed model is its weights, its vocabulary's arrays, its settings as JSON, and the length
// of those. Numbers are in the machine's byte order. format changes with any of that.
const format = 1

// settings is all that a model says of itself, in several files.
type settings struct {
	Format    int
	Encoder   config
	Tokenizer tokenizerSettings
	Prompts   Prompts
	MaxTokens int
	PoolFirst bool // a text's vector is its first token's, and not the mean of them all
}

// config is the part of config.json that matters.
type config struct {
	Type       string  `json:"model_type"`
	Activation string  `json:"hidden_act"`
	Position   string  `json:"position_embedding_type"`
	Tokens     int     `json:"vocab_size"`
	Positions  int     `json:"max_position_embeddings"`
	Segments   int     `json:"type_vocab_size"`
	Width      int     `json:"hidden_size"`
	Inner      int     `json:"intermediate_size"`
	Heads      int     `json:"num_attention_heads"`
	Layers     int     `json:"num_hidden_layers"`
	Epsilon    float32 `json:"layer_norm_eps"`
}

// Prompts are what a model was trained to find before a question, and before a text that may answer one.
type Prompts struct{ Query, Document string }

// A Model is safe for concurrent use.
type Model struct {
	settings
	weights
	tokenizer tokenizer
}

type weights struct {
	tokens, positions, segments []float32
	norm                        affine
	layers                      []layer
}

type layer struct {
	query, key, value, mix, expand, contract affine
	mixNorm, contractNorm                    affine
}

// affine is the parameters of a dense layer, a row for each output, or of a normalisation.
type affine struct{ weight, bias []float32 }

// readWeights calls tensor for each of a model's, in the order in which they are packed.
func readWeights(c config, tensor func(name string, size int) []float32) weights {
	both := func(name string, outputs, inputs int) affine {
		return affine{tensor(name+".weight", outputs*inputs), tensor(name+".bias", outputs)}
	}
	w := weights{
		tokens:    tensor("embeddings.word_embeddings.weight", c.Tokens*c.Width),
		positions: tensor("embeddings.position_embeddings.weight", c.Positions*c.Width),
		segments:  tensor("embeddings.token_type_embeddings.weight", c.Segments*c.Width),
		norm:      both("embeddings.LayerNorm", c.Width, 1),
	}
	for i := range c.Layers {
		in := "encoder.layer." + strconv.Itoa(i)
		w.layers = append(w.layers, layer{
			query:        both(in+".attention.self.query", c.Width, c.Width),
			key:          both(in+".attention.self.key", c.Width, c.Width),
			value:        both(in+".attention.self.value", c.Width, c.Width),
			mix:          both(in+".attention.output.dense", c.Width, c.Width),
			mixNorm:      both(in+".attention.output.LayerNorm", c.Width, 1),
			expand:       both(in+".intermediate.dense", c.Inner, c.Width),
			contract:     both(in+".output.dense", c.Width, c.Inner),
			contractNorm: both(in+".output.LayerNorm", c.Width, 1),
		})
	}
	return w
}

// Load returns the model that [Pack] wrote as data, which must not change afterwards.
func Load(data []byte) (*Model, error) {
	m, end := new(Model), len(data)-4
	if end < 0 {
		return nil, errFormat
	}
	start := end - int(binary.NativeEndian.Uint32(data[end:]))
	if start < 0 || json.Unmarshal(data[start:end], &m.settings) != nil || m.Format != format {
		return nil, errFormat
	}
	rest, t := &block{data: data[:start]}, m.Tokenizer
	m.weights = readWeights(m.Encoder, func(_ string, size int) []float32 { return take[float32](rest, size) })
	m.tokenizer = tokenizer{
		tokenizerSettings: t,
		vocabulary:        vocabulary{take[piece](rest, t.Pieces), nil},
		replacements:      charMap{take[uint32](rest, t.TrieUnits), take[byte](rest, t.ReplacementBytes)},
	}
	if m.tokenizer.vocabulary.text = take[byte](rest, t.PieceBytes); rest.short || len(rest.data) > 0 {
		return nil, errFormat
	}
	return m, nil
}

var errFormat = errors.New("it is not in the form that this release keeps models in")

// A block is bytes that arrays are taken from, in turn.
type block struct {
	data  []byte
	short bool // one did not fit
}

func take[T any](b *block, n int) []T {
	size := n * int(unsafe.Sizeof(*new(T)))
	if b.short = b.short || size < 0 || size > len(b.data); b.short || n == 0 {
		return nil
	}
	first := (*T)(unsafe.Pointer(&b.data[0]))
	b.data = b.data[size:]
	return unsafe.Slice(first, n)
}
