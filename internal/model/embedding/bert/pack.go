package bert

import (
	"cmp"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/text/textfile"
)

// Files returns where on disk a file of a model is, or an error that is [fs.ErrNotExist].
type Files func(name string) (string, error)

// Pack writes a model in the form that [Load] takes, with prompts unless it names its own.
// It asks for the weights last, so that a model which it cannot run costs no large download.
func Pack(w io.Writer, files Files, prompts Prompts) error {
	s, err := files.settings(prompts)
	if err != nil {
		return err
	}
	t, err := files.tokenizer(s)
	if err != nil {
		return err
	}
	if err := files.copyWeights(w, s.Encoder); err != nil {
		return err
	}
	s.Tokenizer = t.tokenizerSettings
	trailer, err := json.Marshal(s)
	for _, part := range []any{t.vocabulary.pieces, t.replacements.trie, t.replacements.replacements, t.vocabulary.text, trailer, uint32(len(trailer))} {
		err = cmp.Or(err, binary.Write(w, binary.NativeEndian, part))
	}
	return err
}

func unsupported(format string, args ...any) error {
	return fault.Usage("engram9 cannot run this model: "+format, args...).
		Next(`it runs sentence-transformers models of the BERT family; "engram9 model list" names some, and ENGRAM9_EMBED_URL reaches any other`)
}

// needed is files, for one that a model cannot do without.
func (files Files) needed(name string) (string, error) {
	file, err := files(name)
	if errors.Is(err, fs.ErrNotExist) {
		return "", unsupported("it has no %s", name)
	}
	return file, err
}

// optional is decode for a file that may be left out.
func (files Files) optional(name string, into any) error {
	if _, err := files(name); errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	return files.decode(name, into)
}

var maxSettings = textfile.Limit{MiB: 128, Of: "a model's settings"}

func (files Files) decode(name string, into any) error {
	file, err := files.needed(name)
	if err != nil {
		return err
	}
	f, err := os.Open(file)
	if err != nil {
		return err
	}
	defer f.Close()
	data, err := maxSettings.Read(f)
	text, decodeErr := textfile.Decode(data)
	if err = cmp.Or(err, decodeErr, json.Unmarshal([]byte(text), into)); err != nil {
		return malformed(name, err)
	}
	return nil
}

func malformed(name string, err error) error {
	return fault.Usage("%w", err).At(name, 0).Next("get a whole copy of the model's files")
}

// settings reads all but the tokenizer's. What a model leaves unsaid is as sentence-transformers has it.
func (files Files) settings(prompts Prompts) (settings, error) {
	s := settings{Format: format, Encoder: config{Activation: "gelu", Position: "absolute", Epsilon: 1e-12, Segments: 2}, Prompts: prompts}
	c := &s.Encoder
	switch err := files.decode("config.json", c); {
	case err != nil:
		return s, err
	case c.Type != "bert":
		return s, unsupported("its architecture is %q", c.Type)
	case c.Activation != "gelu" || c.Position != "absolute":
		return s, unsupported("it has %q activations and %q positions", c.Activation, c.Position)
	case min(c.Tokens, c.Positions-2, c.Segments, c.Width, c.Inner, c.Heads, c.Layers) < 1 || max(c.Width, c.Inner, c.Heads, c.Layers) > 1<<16 ||
		c.Width%(c.Heads*tileRows) != 0 || c.Inner%tileRows != 0:
		return s, unsupported("it has %d layers of width %d and %d, with %d heads", c.Layers, c.Width, c.Inner, c.Heads)
	}

	var modules []struct{ Path, Type string }
	var input struct {
		MaxTokens int  `json:"max_seq_length"`
		Lower     bool `json:"do_lower_case"`
	}
	var usage struct{ Prompts map[string]string }
	err := cmp.Or(files.optional("modules.json", &modules), files.optional("sentence_bert_config.json", &input),
		files.optional("config_sentence_transformers.json", &usage))
	if err != nil {
		return s, err
	}
	s.MaxTokens, s.Tokenizer.Lower = min(max(cmp.Or(input.MaxTokens, c.Positions), 2), c.Positions), input.Lower
	if own := (Prompts{usage.Prompts["query"], cmp.Or(usage.Prompts["document"], usage.Prompts["passage"])}); own != (Prompts{}) {
		s.Prompts = own
	}
	for _, module := range modules {
		switch kind := strings.TrimPrefix(path.Ext(module.Type), "."); {
		case kind == "Transformer" && module.Path == "", kind == "Normalize": // a cosine does not notice that one
		case kind == "Pooling" && fs.ValidPath(module.Path):
			if s.PoolFirst, err = files.poolsFirst(path.Join(module.Path, "config.json")); err != nil {
				return s, err
			}
		default:
			return s, unsupported("it has a module %q in %q", module.Type, module.Path)
		}
	}
	return s, nil
}

func (files Files) poolsFirst(name string) (bool, error) {
	var pooling map[string]any
	if err := files.decode(name, &pooling); err != nil {
		return false, err
	}
	var modes []string
	for key, value := range pooling {
		if mode, ok := strings.CutPrefix(key, "pooling_mode_"); ok && value == true {
			modes = append(modes, mode)
		} else if key == "pooling_mode" {
			modes = append(modes, fmt.Sprint(value))
		} else if key == "include_prompt" && value == false {
			modes = append(modes, "leaving out the prompt")
		}
	}
	slices.Sort(modes)
	switch mode := strings.Join(modes, " and "); mode {
	case "mean", "mean_tokens", "mean_sqrt_len_tokens": // which differ only in length
		return false, nil
	case "cls", "cls_token":
		return true, nil
	default:
		return false, unsupported("it pools by %q", mode)
	}
}
