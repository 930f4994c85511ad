package search

import (
	"slices"
	"sync"
)

// chatter is what people say to an agent whatever the topic, so it tells nothing of the topic.
var chatter = termSet(`
	ok okay yes yeah yep no nope not thanks thank please sorry good great fine sure hi hello hey hmm continue go ahead proceed done
	try now again let make want need like look get give see help use work thing way new one two write add fix change file code
	function just also only still already actually really very too more most less much many some all each every both other another
	same else such here up down out off over back before after first last next while because since until though however maybe
	instead yet even well must might may shall something anything everything nothing think mean say seem take put keep come start
	stop right wrong better best idea rename remove delete update create check run move show find explain refactor implement
	improve clean tidy undo redo finish`)

// everyday are words of any talk about code. They tell little, however seldom one store has them.
var everyday = termSet(`
	test variable method class type value name line comment import error bug issue problem fail failure pass build commit push pull
	merge branch project repo repository directory folder path command script output input result return call read set list case
	example data text string number user time day current old existing correct different simple small large long short clear sure
	possible able without between through own replace convert generate handle support allow include follow ensure verify review
	describe document documentation doc readme lint linter format unused missing broken message option argument parameter default
	version module package library tool task step part point place end top open close save load print log debug edit apply revert
	switch turn leave happen cause reason detail note question answer behavior behaviour feature implementation logic structure
	approach plan process state status source main local safe index page loop object field key never always none any whether once
	during within under above below around rather store specify suggest provide contain match three four five six seven eight nine
	ten second third half few several hundred hour minute week month year today tomorrow yesterday soon later early often sometimes
	usually probably exactly currently properly ask told talk understand remember forget expect prefer decide choose agree wait
	hold bring send receive begin became easy hard big little high low full whole real true false bad nice important useful
	necessary similar general specific extra anyone someone people kind sort bit lot side fact anyway otherwise unless whatever
	along across against upon per via etc`)

// Everyday reports whether a stem is that of an everyday word, or of chatter.
func Everyday(stem string) bool { return everyday()[stem] || chatter()[stem] }

// Stems returns the stems of a text's words and of its compounds' parts, once each, without stop words.
func Stems(text string) (stems []string) {
	tokenize(text, func(term string, kind tokenKind) {
		if (kind == word || kind == part) && !slices.Contains(stems, term) {
			stems = append(stems, term)
		}
	})
	return stems
}

func termSet(words string) func() map[string]bool {
	return sync.OnceValue(func() map[string]bool {
		set := make(map[string]bool)
		tokenize(words, func(term string, _ tokenKind) { set[term] = true })
		return set
	})
}
