package search

import (
	"strings"
	"sync"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
)

// functionWords join the stop words in being left out of the index.
const functionWords = " again all also am because being both doing during each having here hers herself himself itself just may might" +
	" mine more most must myself nor other ours ourselves over own please same shall some such theirs themselves through too" +
	" very while yours yourself "

// irregular gives each base form, and the forms that no stemmer leads back to it.
// Those that are as often another word (bit, left, saw, ground) are left out.
const irregular = `become:became begin:began,begun break:broke,broken bring:brought build:built buy:bought catch:caught
	child:children choose:chose,chosen come:came deal:dealt draw:drew,drawn drink:drank,drunk drive:drove,driven eat:ate,eaten
	fall:fell,fallen feed:fed feel:felt fight:fought find:found fly:flew,flown foot:feet forget:forgot,forgotten
	freeze:froze,frozen get:got,gotten give:gave,given go:went,gone,goes grow:grew,grown hang:hung hear:heard hide:hid,hidden
	hold:held index:indices keep:kept lead:led learn:learnt lend:lent lose:lost make:made man:men mean:meant meet:met mouse:mice
	override:overrode,overridden pay:paid person:people rebuild:rebuilt rewrite:rewrote,rewritten ride:rode,ridden run:ran
	say:said see:seen seek:sought sell:sold send:sent shoot:shot show:shown sing:sang,sung sit:sat sleep:slept
	speak:spoke,spoken spend:spent stand:stood steal:stole,stolen stick:stuck swim:swam take:took,taken teach:taught tell:told
	think:thought throw:threw,thrown understand:understood wake:woke wear:wore,worn win:won woman:women write:wrote,written`

var baseForms = sync.OnceValue(func() map[string]string {
	bases := make(map[string]string)
	for entry := range strings.FieldsSeq(irregular) {
		base, forms, _ := strings.Cut(entry, ":")
		for form := range strings.SplitSeq(forms, ",") {
			bases[form] = base
		}
	}
	return bases
})

type entry struct {
	stem string
	stop bool
}

// lexicon remembers words, since stemming is most of the cost of indexing.
var lexicon struct {
	sync.Mutex
	entries map[string]entry
}

const maxLexicon = 1 << 16

func lookUp(spelling string) entry {
	if last := spelling[len(spelling)-1]; last >= '0' && last <= '9' || isSign(rune(last)) {
		return entry{stem: strings.ToLower(spelling)}
	}
	lexicon.Lock()
	defer lexicon.Unlock()
	e, known := lexicon.entries[spelling]
	if known {
		return e
	}
	if lexicon.entries == nil || len(lexicon.entries) == maxLexicon {
		lexicon.entries = make(map[string]entry)
	}
	spelling = strings.Clone(spelling) // or it would keep its whole text alive
	w := strings.ToLower(spelling)
	if base, ok := baseForms()[w]; ok {
		w = base
	}
	e = entry{w, among(stopWords, w) || among(functionWords, w)}
	if !e.stop {
		env := snowballstem.NewEnv(w)
		english.Stem(env)
		e.stem = env.Current()
	}
	lexicon.entries[spelling] = e
	return e
}

// Stem returns the form that a word, which is not empty, shares with its other forms.
func Stem(word string) string { return lookUp(word).stem }

// StopWords returns the words that the index leaves out.
func StopWords() []string { return strings.Fields(stopWords + functionWords) }
