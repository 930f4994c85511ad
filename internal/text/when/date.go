package when

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/engram9/engram9/internal/text/lazy"
)

// A token is a number with its ordinal ending, a word, or any other character
// that does not separate the parts of a date.
var tokenPattern = lazy.Regexp(`(\d+)(?:st|nd|rd|th)?|[a-z]+|[^ ,./-]`)

// parseDate returns midnight UTC of a date written with numbers and words.
func parseDate(s string) (time.Time, error) {
	if strings.HasPrefix(s, "-") {
		return time.Time{}, errUnknown
	}
	var numbers []string
	var month int64
	for _, token := range tokenPattern().FindAllStringSubmatch(s, -1) {
		switch word, digits := token[0], token[1]; {
		case digits != "":
			numbers = append(numbers, digits)
		case month == 0 && monthNamed(word) != 0:
			month = monthNamed(word)
		case !isFiller(word):
			return time.Time{}, unknownWord(word)
		}
	}
	return fromNumbers(month, numbers)
}

// fromNumbers reads the numbers of a date, with the month if a word named one.
func fromNumbers(month int64, n []string) (time.Time, error) {
	if month == 0 && len(n) == 1 && len(n[0]) == 8 {
		n = []string{n[0][:4], n[0][4:6], n[0][6:]}
	}
	form := shape(n)
	if month != 0 {
		form = "month " + form
	}
	switch form {
	case "month y":
		return date(number(n[0]), month, 1)
	case "month yn":
		return date(number(n[0]), month, number(n[1]))
	case "month ny":
		return date(number(n[1]), month, number(n[0]))
	case "yn":
		return date(number(n[0]), number(n[1]), 1)
	case "ny":
		return date(number(n[1]), number(n[0]), 1)
	case "ynn":
		return date(number(n[0]), number(n[1]), number(n[2]))
	case "nny":
		return eitherOrder(number(n[2]), number(n[0]), number(n[1]))
	case "nnn", "month n", "month nn":
		return time.Time{}, errors.New("is ambiguous: it has no four-digit year; write it as 2026-03-04")
	}
	return time.Time{}, errUnknown
}

// shape describes numbers as "y" for a year, "n" for a day or month, and "?".
func shape(numbers []string) (s string) {
	for _, n := range numbers {
		switch len(n) {
		case 1, 2:
			s += "n"
		case 4:
			s += "y"
		default:
			s += "?"
		}
	}
	return s
}

// eitherOrder reads a day and a month whose order depends on the country.
func eitherOrder(year, a, b int64) (time.Time, error) {
	dayFirst, dayFirstErr := date(year, b, a)
	monthFirst, monthFirstErr := date(year, a, b)
	switch {
	case dayFirstErr != nil:
		return monthFirst, monthFirstErr
	case monthFirstErr != nil || a == b:
		return dayFirst, nil
	}
	return time.Time{}, fmt.Errorf("is ambiguous: it could be %s or %s; write %s or %s",
		dayFirst.Format("2 January"), monthFirst.Format("2 January"),
		dayFirst.Format(time.DateOnly), monthFirst.Format(time.DateOnly))
}

func date(year, month, day int64) (time.Time, error) {
	t := time.Date(int(year), time.Month(month), int(day), 0, 0, 0, 0, time.UTC)
	if int64(t.Month()) != month || int64(t.Day()) != day {
		return time.Time{}, errors.New("is not a day of the calendar; write it as year-month-day, such as 2026-03-04")
	}
	return t, nil
}

// monthNamed returns the month that word names or abbreviates, or 0.
func monthNamed(word string) int64 {
	for month := time.January; month <= time.December; month++ {
		if abbreviates(word, month.String()) {
			return int64(month)
		}
	}
	return 0
}

// isFiller reports whether word adds nothing to a date.
func isFiller(word string) bool {
	for day := time.Sunday; day <= time.Saturday; day++ {
		if abbreviates(word, day.String()) {
			return true
		}
	}
	return slices.Contains([]string{"at", "of", "the", "z", "ut", "utc", "gmt"}, word)
}

func abbreviates(word, name string) bool {
	return len(word) >= 3 && len(word) <= len(name) && strings.EqualFold(word, name[:len(word)])
}
