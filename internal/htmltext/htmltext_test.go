package htmltext

import (
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
)

var pages = map[string]string{
	`<title>t</title><p>a&amp;<b>b</b></p><table><tr><td>c<td>d`: "a&b\nc d",
	`<p hidden>x<p>a`: "a",
	`<table><tr><td style="DISPLAY: none !important">x<td>a</table>`:         "a",
	`<div style="font-size:0">x<div style="font-size:14px">a</div></div>`:    "a",
	`<div style="max-height:0;overflow:hidden">x</div>a`:                     "a",
	`<p style="color:#fff">x</p><p style="color:#fff;background:#000">a</p>`: "a",
	`<p class=h>x</p>a<style>.h{display:none}</style>`:                       "a",
	`<style>@media (max-width:9px){.h{display:none}}</style><p class=h>a`:    "a",
	"<a href='https://t.example/1'>a\u200bb</a> <s>9:00</s> 10:00":           "ab ~~9:00~~ 10:00",
	`a<blockquote type=cite>b<br>c</blockquote><blockquote>d</blockquote>`:   "a\n> b\n> c\nd",

	`<svg><text>a</text><p>b`:                                         "a\nb",
	`<XML hidden>x</xml>a <math>"</math> b`:                           `a " b`,
	`<!-->a<!--->b<![CDATA[x]]>c<![if x]>d<!-- x -->`:                 "abcd",
	`<title/>a<script/>b<style></style>c<TITLE></title>d`:             "abcd",
	`<noscript><b>a</b></noscript><noframes><p>x</noframes>b`:         "ab",
	`<DIV hidden>x</div class=y>a<br/ >b<p class="never closed>x`:     "a\nb",
	`<noembed><table></noembed>a<p><noframes><p>x</p></NOFRAMES >b`:   "a\nb",
	`<div/style="display:none">x</div><div class="c"/hidden>x</div>a`: "a",
	`<</<title>a`: "<a",
	`<table><thead hidden><tr><th>x<tbody><tr><td>a</table><h1 hidden>x</h2>b`: "a\nb",
	`<x-preview hidden>x<o:p></x-preview>a`:                                    "a",
	`<td ="x>a</td><td title="x">b`:                                            "a b",
	`<style>.h{display:none}</style><p class="h&#32;i">x</p>a`:                 "a",
	`<p style='color:&#35;fff'>x</p><img alt="a &amp; b">`:                     "a & b",
}

func TestText(t *testing.T) {
	for page, want := range pages {
		assert.Equal(t, want, Text(page), page)
	}
}

func FuzzText(f *testing.F) {
	for page := range pages {
		f.Add(page)
	}
	f.Fuzz(func(t *testing.T, page string) {
		assert.True(t, utf8.ValidString(Text(page)) || !utf8.ValidString(page))
	})
}
