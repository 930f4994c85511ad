package redact

import (
	"math/rand/v2"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"testing"

	"github.com/zricethezav/gitleaks/v8/config"
)

// The rule set is cut up as text, so a new release of it must be checked
// against a real reading.
func TestTriggersMatchTheRuleSet(t *testing.T) {
	var got, want []string
	for _, rule := range decode[struct{ Rules []ruleSpec }](config.DefaultConfig).Rules {
		for _, keyword := range rule.Keywords {
			want = append(want, rule.ID+" "+strings.ToLower(keyword))
		}
	}
	for _, trigger := range gitleaksTriggers() {
		rule := trigger.rule()
		got = append(got, rule.ID+" "+trigger.keyword)
		rule.pattern()
		for _, list := range rule.Allowlists {
			list.pattern()
		}
	}
	if !slices.Equal(got, want) {
		t.Errorf("triggers = %q, want %q", got, want)
	}
}

// Windows and filters must not cost a rule the secrets that it is written for.
func TestEveryRuleFindsItsSecrets(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for _, source := range strings.Split(config.DefaultConfig, ruleHeader)[1:] {
		rule := decodeRule(source)
		if rule.reach == nowhere {
			continue
		}
		// Names end as they do in settings, whatever the pattern would allow.
		expr := strings.NewReplacer(namePrefix, "", `(?:[ \t\w.-]{0,20})`, "(?:_key)", `[\s'"]{0,3}`, "", operators, "=", `[\x60'"\s=]{0,5}`, "").Replace(rule.Regex)
		tree, err := syntax.Parse(expr, syntax.Perl)
		if err != nil {
			t.Fatal(err)
		}
		pattern, tried, missed := regexp.MustCompile(rule.Regex), 0, 0
		for range 30 {
			text := rule.Keywords[0] + " says\n" + sample(r, tree)
			groups := pattern.FindStringSubmatchIndex(text)
			if groups == nil {
				continue
			}
			secret := text[groups[2*rule.group(groups)]:groups[2*rule.group(groups)+1]]
			if entropy(secret) <= rule.Entropy || rule.reach != assigned && isDigest(secret) {
				continue
			}
			tried++
			if clean, _ := New(false).Text(text); strings.Contains(clean, secret) {
				missed++
			}
		}
		if tried == 0 || missed*10 > tried { // allowlists excuse a few
			t.Errorf("%s missed %d of %d", rule.ID, missed, tried)
		}
	}
}

// sample returns a random text that is likely to match re.
func sample(r *rand.Rand, re *syntax.Regexp) string {
	var out strings.Builder
	switch re.Op {
	case syntax.OpLiteral:
		return string(re.Rune)
	case syntax.OpAnyCharNotNL:
		return "."
	case syntax.OpCharClass:
		var class []rune
		for pair := range slices.Chunk(re.Rune, 2) {
			for c := max(pair[0], ' '); c <= min(pair[1], '~'); c++ {
				class = append(class, c)
			}
		}
		return string(class[r.IntN(len(class))])
	case syntax.OpAlternate:
		return sample(r, re.Sub[r.IntN(len(re.Sub))])
	case syntax.OpRepeat, syntax.OpPlus, syntax.OpStar:
		n := re.Min + 12
		if re.Max > 0 {
			n = re.Min + r.IntN(re.Max-re.Min+1)
		}
		for range n {
			out.WriteString(sample(r, re.Sub[0]))
		}
	default:
		for _, sub := range re.Sub {
			out.WriteString(sample(r, sub))
		}
	}
	return out.String()
}
