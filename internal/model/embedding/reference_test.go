package embedding

import (
	"encoding/binary"
	"encoding/json"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/engram9/engram9/internal/model/modeltest"
)

// TestVectorsAgreeWithTheReference compares real models with what testdata/reference.py recorded.
func TestVectorsAgreeWithTheReference(t *testing.T) {
	modeltest.UsePulled(t)
	library, err := OpenLibrary()
	if err != nil {
		t.Fatal(err)
	}
	type row struct {
		Model, Text string
		Times       int
		Tokens      []int32
		Vector      []byte
	}
	var rows []row
	if data, err := os.ReadFile("testdata/reference.json"); err != nil || json.Unmarshal(data, &rows) != nil {
		t.Fatal("cannot read the reference: ", err)
	}
	for _, o := range Offers() {
		own := slices.DeleteFunc(slices.Clone(rows), func(r row) bool { return r.Model != o.Name })
		p, pulled := library.Models[o.Name]
		if !pulled && o.Name != Offers()[0].Name {
			t.Logf("%s has not been pulled", o.Name)
			continue
		}
		model, err := loadFile(library.Path(p), p)
		if err != nil || len(own) == 0 {
			t.Fatalf("%s has %d texts on record: %v", o.Name, len(own), err)
		}
		var texts []string
		for _, r := range own {
			texts = append(texts, strings.Repeat(r.Text, r.Times))
		}
		worst := 1.0
		for i, got := range model.Embed(texts) {
			if tokens := model.Tokens(texts[i]); !slices.Equal(tokens, own[i].Tokens) {
				t.Errorf("%s, %+q:\n got %v\nwant %v", o.Name, own[i].Text, tokens, own[i].Tokens)
			}
			var ab, aa, bb float64
			for j, a := range got {
				a, b := float64(a), float64(int16(binary.LittleEndian.Uint16(own[i].Vector[2*j:])))
				ab, aa, bb = ab+a*b, aa+a*a, bb+b*b
			}
			cosine := ab / math.Sqrt(aa*bb)
			if worst = min(worst, cosine); !(cosine >= 0.999) {
				t.Errorf("%s, %+q: the cosine is %f", o.Name, own[i].Text, cosine)
			}
		}
		t.Logf("%s: the least cosine of %d is %.7f", o.Name, len(own), worst)
	}
}
