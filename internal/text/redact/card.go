package redact

import (
	"slices"
	"strings"
)

// An issuer has the card numbers that begin with from to to.
type issuer struct {
	from, to string
	digits   int  // the usual length
	longer   bool // it also issues 19 digits
}

var issuers = [...]issuer{
	{"4", "4", 16, true},                                 // Visa
	{"51", "55", 16, false}, {"2221", "2720", 16, false}, // Mastercard
	{"34", "34", 15, false}, {"37", "37", 15, false}, // American Express
	{"6011", "6011", 16, true}, {"644", "659", 16, true}, // Discover
	{"300", "305", 14, false}, {"36", "36", 14, false}, {"38", "39", 14, false}, // Diners Club
	{"3528", "3589", 16, true},                             // JCB
	{"62", "62", 16, true},                                 // UnionPay
	{"2200", "2204", 16, true},                             // Mir
	{"5018", "5038", 16, true}, {"6759", "6763", 16, true}, // Maestro
}

// testCards are numbers that payment processors publish for trying things out.
const testCards = " 4111111111111111 4242424242424242 4012888888881881 4012000033330026 4012000077777777 4009348888881881 4005519200000004" +
	" 4217651111111119 4500600000000061 4444333322221111 4917610000000000 4988438843884305 4166676667666746 4646464646464644" +
	" 4000056655665556 4111111145551142 4007000000027 4222222222222" +
	" 5555555555554444 5105105105105100 5200828282828210 5454545454545454 5424000000000015 5555444433331111 5500000000000004" +
	" 5555341244441115 5577000055770004 2223003122003222 2223000048400011 2223000048410010 2223000010309703 2222400070000005" +
	" 378282246310005 371449635398431 378734493671000 370000000000002 343434343434343 340000000000009" +
	" 6011111111111117 6011000990139424 6011981111111113 6011000000000012 6011000000000004 6011601160116611 6555900000604105" +
	" 30569309025904 38520000023237 36227206271667 36259600000004 38000000000006 36006666333344" +
	" 3530111333300000 3566002020360505 3569990010095841 6200000000000005 6200000000000047 6205500000000000004 6759649826438453 "

// isTestCard also knows the ranges in which processors have a number for each error and country.
func isTestCard(digits string) bool {
	return listed(digits, testCards) || strings.HasPrefix(digits, "400000") || strings.HasPrefix(digits, "40000276") || strings.HasPrefix(digits, "40000566")
}

// findCards finds payment card numbers in a text that is stored under a name.
func findCards(name, text string, withTestCards bool) []finding {
	var findings []finding
	for i := 0; i < len(text); i++ {
		if !isDigit(text[i]) {
			continue
		}
		for _, number := range cardShapes(text, i) {
			digits := strings.Join(strings.FieldsFunc(number.in(text), func(r rune) bool { return r < '0' || r > '9' }), "")
			if (standsAlone(text, number) || followsCardLabel(text, number)) && passesLuhn(digits) && (withTestCards || !isTestCard(digits)) && isCard(name, text, number, digits) {
				findings = append(findings, finding{number, "card-number", byPrefix})
				break
			}
		}
		i = skip(text, i, isDigit)
	}
	return findings
}

// cardShapes returns the numbers at i that are written as cards are: in one
// run, or in groups. An expiry date may follow, so more than one can fit.
func cardShapes(text string, i int) (shapes []span) {
	end := skip(text, i, isDigit)
	if n := end - i; 14 <= n && n <= 19 {
		return []span{{i, end}}
	}
	if end-i != 4 {
		return nil
	}
	separator := text[end:skipEither(text, end, " - ", "   ", "  ", " ", "-", ".", "–")]
	if before := i - len(separator); separator == "" || strings.HasSuffix(text[:i], separator) && skipBack(text, before, isDigit) == before-4 && !oneOf(at(text, before-5), "-/.") {
		return nil
	}
	for digits := 4; digits < 19; {
		start := skipEither(text, end, separator)
		if start == end && separator == " " { // the line may have been wrapped
			start = skipEither(text, end, "\n", "\r\n")
		}
		next := skip(text, start, isDigit)
		group := next - start
		if digits += group; group < 3 || group > 6 {
			break
		}
		if end = next; digits >= 14 {
			shapes = append(shapes, span{i, end})
		}
	}
	return shapes
}

// followsCardLabel reports whether a number is joined to a word for it, as in "Card no.4…".
func followsCardLabel(text string, number span) bool {
	return oneOf(at(text, number.start-1), "._") && isLetter(at(text, number.start-2)) && endsIn(lead(text, number.start), " no nr cc card pan ") && !isAlnum(at(text, number.end))
}

// isCard tells a card from the one id in ten that passes the Luhn check too.
func isCard(name, text string, number span, digits string) bool {
	head := lead(text, number.start)
	if number.start == 0 {
		head = name
	}
	_, label := cutLastWord(head)
	if rest, _ := cutLastWord(head); listed(label, " number no is was ") && isLetter(at(rest, len(strings.TrimRight(rest, " _-"))-1)) { // "order number"
		_, label = cutLastWord(rest)
	}
	around := strings.ToLower(head + text[number.end:min(len(text), number.end+40)])
	announced := slices.ContainsFunc([]string{"card", "visa", "amex", "cvv", "cvc"}, func(word string) bool { return strings.Contains(around, word) })
	grouped := len(digits) < number.end-number.start
	inList := at(text, number.end) == ',' && skip(text, number.end+1, isDigit) > number.end+14 // of numbers as long
	if listed(label, idLabels) && !(announced && grouped) || !announced && !grouped && (inList || oneOf(at(text, number.start-1), "/#-+")) {
		return false
	}
	return slices.ContainsFunc(issuers[:], func(is issuer) bool {
		prefix := digits[:len(is.from)]
		return is.from <= prefix && prefix <= is.to && (len(digits) == is.digits || len(digits) == 19 && is.longer && (announced || grouped))
	})
}

const idLabels = " id ids uid guid ts time timestamp at ns nanos us micros ms seed nonce hash checksum commit trace span order invoice ticket" +
	" tracking serial imei run job build request transaction message snowflake offset size bytes count seq version "

func passesLuhn(number string) bool {
	sum, double := 0, false
	for i := len(number) - 1; i >= 0; i-- {
		if !isDigit(number[i]) {
			continue
		}
		digit := int(number[i] - '0')
		if double {
			digit = digit*2%10 + digit*2/10
		}
		sum, double = sum+digit, !double
	}
	return sum%10 == 0
}
