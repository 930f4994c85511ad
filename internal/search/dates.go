package search

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/engram9/engram9/internal/when"
)

// Dates are terms too, spelled by these layouts. No word begins as they do.
const (
	dayTerm      = "#2006-01-02"
	monthTerm    = "#2006-01"
	yearTerm     = "#2006"
	anyDayTerm   = "#Jan-02" // in any year
	anyMonthTerm = "#Jan"
)

// datesOf returns the terms for the day on which a text was said, and for the
// times that it places from there, such as "last week".
func datesOf(text string, said time.Time) []string {
	said = said.UTC()
	terms := append(relative(words(strings.ToLower(text)), said), dayTerms(said)...)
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
}

func relative(words []string, from time.Time) (terms []string) {
	for _, p := range periods(words, from) {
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
	return terms
}

// periods finds "yesterday", "last Friday", "next month" and "two weeks ago".
func periods(words []string, from time.Time) (found []period) {
	for i, w := range words {
		unit, n := "", 0
		switch {
		case w == "yesterday":
			unit, n = "day", -1
		case w == "tomorrow":
			unit, n = "day", 1
		case w == "last" && i+1 < len(words):
			unit, n = words[i+1], -1
		case w == "next" && i+1 < len(words):
			unit, n = words[i+1], 1
		case w == "ago" && i >= 2 && count(words[i-2]) > 0:
			unit, n = strings.TrimSuffix(words[i-1], "s"), -count(words[i-2])
		default:
			continue
		}
		if p, ok := shift(from, unit, n); ok {
			found = append(found, p)
		}
	}
	return found
}

func shift(from time.Time, unit string, n int) (period, bool) {
	monday := from.AddDate(0, 0, -(int(from.Weekday())+6)%7)
	switch unit {
	case "day", "night":
		return period{start: from.AddDate(0, 0, n), days: 1}, true
	case "week":
		return period{start: monday.AddDate(0, 0, 7*n), days: 7}, true
	case "weekend":
		return period{start: monday.AddDate(0, 0, 7*n+5), days: 2}, true
	case "month":
		return period{start: from.AddDate(0, 0, 1-from.Day()).AddDate(0, n, 0), unit: unit}, true
	case "year":
		return period{start: from.AddDate(n, 0, 0), unit: unit}, true
	}
	for i := 1; i <= 7; i++ {
		if day := from.AddDate(0, 0, i*max(n, -1)); strings.EqualFold(day.Weekday().String(), unit) {
			return period{start: day, days: 1}, true
		}
	}
	return period{}, false
}

// count reads a small number, or returns 0.
func count(w string) int {
	if n, err := strconv.Atoi(w); err == nil && n < 1000 {
		return n
	}
	if w == "a" {
		return 1
	}
	return 1 + slices.Index([]string{"one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"}, w)
}

// datesAsked returns the terms for the times that a question names. A day brings
// its month, since people tell of a day for some time after it. A year is returned
// apart, being too wide to find anything alone.
func datesAsked(words []string, now time.Time) (terms, years []string) {
	number := func(i, low, high int) int {
		if i < 0 || i >= len(words) {
			return 0
		}
		if n, err := strconv.Atoi(strings.TrimRight(words[i], "stndrh")); err == nil && n >= low && n <= high {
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
	for i, w := range words {
		placed := i > 0 && slices.Contains([]string{"in", "during", "of", "early", "mid", "late"}, words[i-1])
		switch m := monthOf(w); {
		case m > 0:
			day, y := max(number(i-1, 1, 31), number(i+1, 1, 31)), max(year(i+1), year(i+2))
			if day == 0 && i > 0 && words[i-1] == "of" {
				day = number(i-2, 1, 31)
			}
			if day > 0 || y > 0 || placed { // or it may be "may"
				add(y, m, day)
			}
		case year(i) > 0 && number(i+1, 1, 12) > 0:
			add(year(i), number(i+1, 1, 12), number(i+2, 1, 31))
		case year(i) > 0 && len(terms) == 0:
			years = append(years, "#"+w)
		}
	}
	for _, p := range periods(words, now.UTC()) {
		switch p.unit {
		case "year":
			years = append(years, p.start.Format(yearTerm))
		case "month":
			terms = append(terms, p.start.Format(monthTerm))
		}
		for i := range p.days {
			terms = append(terms, p.start.AddDate(0, 0, i).Format(dayTerm))
		}
	}
	return terms, years
}

func monthOf(w string) int { return int(when.Month(w)) }

// TellsTime reports whether text says when something happened or will.
func TellsTime(text string) bool {
	words := words(strings.ToLower(text))
	terms, years := datesAsked(words, time.Time{})
	return len(terms)+len(years) > 0 || slices.ContainsFunc(words, func(w string) bool {
		return strings.HasSuffix(w, "day") && len(w) > len("day") || w == "ago" || w == "tonight" || w == "recently" || w == "since"
	})
}
