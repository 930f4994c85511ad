package search

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/engram9/engram9/internal/text/when"
)

// Dates are terms too, spelled by these layouts. No word begins as they do.
const (
	dayTerm      = "#2006-01-02"
	monthTerm    = "#2006-01"
	yearTerm     = "#2006"
	anyDayTerm   = "#Jan-02" // in any year
	anyMonthTerm = "#Jan"
)

// dateTerms returns the terms for d's day, and for the times that it places from
// there, such as "last week".
func (d Document) dateTerms() []string {
	terms := dayTerms(d.Date)
	for _, p := range periods(words(strings.ToLower(d.Text)), d.Date) {
		// A fact that says "yesterday" has that day as its date already.
		if counted := d.Episode && d.Speaker == "" && p.days == 1 && p.start.Before(d.Date); counted {
			continue
		}
		switch p.unit {
		case "year":
			terms = append(terms, p.start.Format(yearTerm))
		case "month":
			terms = append(terms, monthTerms(p.start)...)
		}
		for i := range p.days {
			terms = append(terms, dayTerms(p.start.AddDate(0, 0, i))...)
		}
	}
	slices.Sort(terms)
	return slices.Compact(terms)
}

func dayTerms(t time.Time) []string {
	return append(monthTerms(t), t.Format(dayTerm), t.Format(anyDayTerm))
}

func monthTerms(t time.Time) []string {
	return []string{t.Format(yearTerm), t.Format(monthTerm), t.Format(anyMonthTerm)}
}

// A period is some days, a month or a year.
type period struct {
	start time.Time
	unit  string
	days  int
	words []string // that name it
}

// periods finds "yesterday", "last Friday", "next month" and "two weeks ago".
func periods(words []string, from time.Time) (found []period) {
	for i, w := range words {
		unit, n, named := "", 0, words[i:min(i+2, len(words))]
		switch {
		case w == "yesterday":
			unit, n, named = "day", -1, named[:1]
		case w == "tomorrow":
			unit, n, named = "day", 1, named[:1]
		case w == "last" && i+1 < len(words):
			unit, n = words[i+1], -1
		case w == "next" && i+1 < len(words):
			unit, n = words[i+1], 1
		case w == "ago" && i >= 2 && when.Count(words[i-2]) > 0:
			unit, n, named = strings.TrimSuffix(words[i-1], "s"), -when.Count(words[i-2]), words[i-2:i+1]
		default:
			continue
		}
		found = append(found, shift(from, unit, n, named)...)
	}
	return found
}

// ongoing finds "today", "this week" and "on Monday". Only a question needs them: a
// text has the terms of its own day.
func ongoing(words []string, today time.Time) (found []period) {
	for i, w := range words {
		switch named := words[max(i-1, 0) : i+1]; {
		case w == "today" || w == "tonight":
			found = append(found, period{start: today, days: 1, words: words[i : i+1]})
		case named[0] == "this" && among(" morning afternoon evening ", w):
			found = append(found, period{start: today, days: 1, words: named})
		case named[0] == "this" || named[0] == "on" && strings.HasSuffix(w, "day"):
			found = append(found, shift(today, w, 0, named)...)
		}
	}
	return found
}

// shift returns the period that lies n units from a day, or none for an unknown unit.
func shift(from time.Time, unit string, n int, named []string) []period {
	if unit == "night" {
		unit = "day"
	}
	span := when.Span(unit, from, n)
	switch days := int(span.To.Sub(span.From).Hours()) / 24; {
	case unit == "month" || unit == "year":
		return []period{{start: span.From, unit: unit, words: named}}
	case days > 0 && unit != "quarter":
		return []period{{start: span.From, days: days, words: named}}
	}
	return nil
}

// calendarDates returns the terms for the dates that a question spells out. A day brings
// its month, since people tell of a day for some time after it. A year is returned
// apart, being too wide to find anything alone.
func calendarDates(words []string) (terms, years []string) {
	word := func(i int) string {
		if i >= len(words) {
			return ""
		}
		return words[i]
	}
	number := func(i, low, high int) int {
		if n, err := strconv.Atoi(strings.TrimRight(word(i), "stndrh")); err == nil && n >= low && n <= high {
			return n
		}
		return 0
	}
	year := func(i int) int { return number(i, 1900, 2199) }
	add := func(y, m, d int) {
		day, month := dayTerm, monthTerm
		if y == 0 {
			y, day, month = 2000, anyDayTerm, anyMonthTerm // a leap year
		}
		t := time.Date(y, time.Month(m), max(d, 1), 0, 0, 0, 0, time.UTC)
		if terms = append(terms, t.Format(month)); d > 0 {
			terms = append(terms, t.Format(day))
		}
	}
	for i := 0; i < len(words); i++ {
		placed := i > 0 && slices.Contains([]string{"in", "during", "of", "early", "mid", "late"}, words[i-1])
		switch d, n := when.ReadDate(func(n int) string { return word(i + n) }); {
		case n > 0:
			if y := cmp.Or(d.Year, year(i+n), year(i+n+1)); d.Day > 0 || y > 0 || placed { // or it may be "may"
				add(y, int(d.Month), d.Day)
			}
			i += n - 1
		case year(i) > 0 && number(i+1, 1, 12) > 0:
			add(year(i), number(i+1, 1, 12), number(i+2, 1, 31))
		case year(i) > 0 && len(terms) == 0:
			years = append(years, "#"+words[i])
		}
	}
	return terms, years
}

// askedTerms returns the terms that find p.
func (p period) askedTerms() (terms []string) {
	switch p.unit {
	case "year":
		return []string{p.start.Format(yearTerm)}
	case "month":
		return []string{p.start.Format(monthTerm)}
	}
	for i := range p.days {
		terms = append(terms, p.start.AddDate(0, 0, i).Format(dayTerm))
	}
	return terms
}

// readDates sets the times that q names when it is asked at now, in now's zone. It
// returns the terms of the words that have become dates: in a text, "yesterday" is
// most often another day.
func (q *Question) readDates(now time.Time) (spent []string) {
	q.Dates, q.Years = calendarDates(q.Words)
	has := func(list string) bool {
		return slices.ContainsFunc(q.Words, func(w string) bool { return among(list, w) })
	}
	// "What is the timeout today?" does not ask for all that happened today.
	present := has(" am are is s do does can must should will ") && !has(" did was were had happened ")
	today := when.Day(now, now.Location())
	past := periods(q.Words, today)
	for i, p := range slices.Concat(past, ongoing(q.Words, today)) {
		if p.unit == "year" || present && i >= len(past) {
			q.Years = append(q.Years, p.askedTerms()...)
		} else {
			q.Dates = append(q.Dates, p.askedTerms()...)
		}
		// "Do we deploy on Friday?" and "the last week of a sprint" mean their words.
		literal := len(p.words) > 1 && (present || strings.Contains(strings.Join(q.Words, " "), "the "+p.words[0]))
		for i := 0; i < len(p.words) && !literal && !now.IsZero(); i++ {
			spent = append(spent, lookUp(p.words[i]).stem)
		}
	}
	return spent
}

// TellsTime reports whether text says when something happened or will.
func TellsTime(text string) bool {
	words := words(strings.ToLower(text))
	terms, years := calendarDates(words)
	return len(terms)+len(years)+len(periods(words, time.Time{})) > 0 || slices.ContainsFunc(words, func(w string) bool {
		return strings.HasSuffix(w, "day") && len(w) > len("day") || w == "ago" || w == "tonight" || w == "recently" || w == "since"
	})
}
