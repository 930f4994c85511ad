package bert

import (
	"cmp"
	"encoding/binary"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"
)

const tokenizerFile = "tokenizer.json"

// A step is one of a tokenizer's normalizers or pre-tokenizers, or a sequence of them.
type step struct {
	Type                       string
	Normalizers, Pretokenizers []step
	Lowercase                  bool
	StripAccents               *bool  `json:"strip_accents"`
	SplitHan                   bool   `json:"handle_chinese_chars"`
	CharMap                    []byte `json:"precompiled_charsmap"`
	Pattern                    struct{ Regex string }
}

func (s step) flatten() (steps []step) {
	if s.Type != "Sequence" && s.Type != "" {
		return []step{s}
	}
	for _, inner := range slices.Concat(s.Normalizers, s.Pretokenizers) {
		steps = append(steps, inner.flatten()...)
	}
	return steps
}

// tokenizer reads the two kinds that models of this family have: BERT's and XLM-R's.
func (files Files) tokenizer(s settings) (t tokenizer, err error) {
	var file struct {
		Literals     []literal `json:"added_tokens"`
		Normalizer   step
		PreTokenizer step `json:"pre_tokenizer"`
		Model        struct {
			Type         string
			Vocab        json.RawMessage
			Unknown      string `json:"unk_token"`
			UnknownID    int32  `json:"unk_id"`
			Continuation string `json:"continuing_subword_prefix"`
			ByteFallback bool   `json:"byte_fallback"`
		}
	}
	if err := files.decode(tokenizerFile, &file); err != nil {
		return t, err
	}
	t.Lower, t.Literals = s.Tokenizer.Lower, slices.DeleteFunc(file.Literals, func(l literal) bool { return l.Content == "" })
	pieces, first, last := make(map[string]piece), "[CLS]", "[SEP]"
	switch m := file.Model; {
	case m.Continuation == continuation && cmp.Or(m.Type, "WordPiece") == "WordPiece":
		var ids map[string]int32
		err = json.Unmarshal(m.Vocab, &ids)
		for spelling, id := range ids {
			pieces[spelling] = piece{ID: id}
		}
		t.Unknown = ids[m.Unknown]
	case m.Type == "Unigram" && !m.ByteFallback:
		const unknownPenalty = 10 // SentencePiece's, below the least likely piece
		var scored [][2]any
		err = json.Unmarshal(m.Vocab, &scored)
		for id, pair := range scored {
			spelling, _ := pair[0].(string)
			score, _ := pair[1].(float64)
			pieces[spelling], t.UnknownScore = piece{ID: int32(id), Score: float32(score)}, min(t.UnknownScore, float32(score)-unknownPenalty)
		}
		t.Unigram, t.Unknown, first, last = true, m.UnknownID, "<s>", "</s>"
	default:
		return t, unsupported("its tokenizer is of the kind %q", m.Type)
	}
	if err != nil {
		return t, malformed(tokenizerFile, err)
	}
	for _, s := range slices.Concat(file.Normalizer.flatten(), file.PreTokenizer.flatten()) {
		if err := t.adopt(s); err != nil {
			return t, err
		}
	}
	if t.First, t.Last = pieces[first].ID, pieces[last].ID; t.First == t.Last {
		return t, unsupported("its tokenizer has no %s and %s", first, last)
	}

	ids, v := []int32{t.Unknown}, &t.vocabulary
	delete(pieces, "")
	for _, spelling := range slices.Sorted(maps.Keys(pieces)) {
		p := pieces[spelling]
		p.Start, p.Size = uint32(len(v.text)), uint32(len(spelling))
		v.pieces, v.text, ids = append(v.pieces, p), append(v.text, spelling...), append(ids, p.ID)
	}
	for _, l := range t.Literals {
		ids = append(ids, l.ID)
	}
	if slices.Min(ids) < 0 || int(slices.Max(ids)) >= s.Encoder.Tokens {
		return t, malformed(tokenizerFile, errors.New("it has tokens that the model of config.json lacks"))
	}
	t.Pieces, t.PieceBytes, t.TrieUnits, t.ReplacementBytes = len(v.pieces), len(v.text), len(t.replacements.trie), len(t.replacements.replacements)
	return t, nil
}

// adopt takes the settings of a step, if it is one that t takes.
func (t *tokenizer) adopt(s step) error {
	switch {
	case !t.Unigram && s.Type == "BertNormalizer":
		t.Lower, t.StripAccents, t.SplitHan = t.Lower || s.Lowercase, *cmp.Or(s.StripAccents, &s.Lowercase), s.SplitHan
	case t.Unigram && s.Type == "Precompiled": // the trie's size in bytes, the trie, and the replacements
		if len(s.CharMap) < 4 || int64(binary.LittleEndian.Uint32(s.CharMap)) > int64(len(s.CharMap)-4) {
			return malformed(tokenizerFile, errors.New("its table of characters is cut short"))
		}
		trie := make([]uint32, binary.LittleEndian.Uint32(s.CharMap)/4)
		size, err := binary.Decode(s.CharMap[4:], binary.LittleEndian, trie)
		t.replacements = charMap{trie, s.CharMap[4+size:]}
		return err
	case !t.Unigram && s.Type == "BertPreTokenizer":
	case t.Unigram && (slices.Contains(strings.Fields("WhitespaceSplit Metaspace Strip"), s.Type) || s.Type == "Replace" && s.Pattern.Regex == " {2,}"):
		// Each comes to splitting at spaces.
	default:
		return unsupported("its tokenizer has a step %q", s.Type)
	}
	return nil
}
