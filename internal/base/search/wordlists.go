package search

import "strings"

// listed searches a text, since a map would be built at every start of the program.
func listed(list, word string) bool { return strings.Contains(list, " "+word+" ") }

const longestStopWord = len("because")

// stopWords are neither filed nor searched for.
const stopWords = " a about after again also am an and any are as at be because been before being but by can could d did do " +
	"does doing don for from had has have he her here him his how i if in into is isn it its just ll m may me might must my no " +
	"not of on or our re s shall she should so some such t than that the their them then there these they this those to too " +
	"us ve very was we were what when where which while who why will with would you your " +
	"aber auch auf aus bei das dass dem den der des die ein eine einen fur ich im ist mit nicht oder sie sind und von wie wir zu "

// commonStems can be searched for, but are in too many prompts to show what one is about.
const commonStems = " add all alway app bad better big bug call chang check cmd code continu creat current doc done each edit " +
	"error everi explain file find first fix function get give go good hello help hi implement intern issu js json keep know " +
	"last let lib like line look main make md more name need never new next now ok okay old one onli other out over pkg pleas " +
	"problem project put py read repo right rs run same say see set show small someth src start still sure take tell test thank " +
	"thing think time today tri ts two up updat use want way well work write wrong yes " +
	"我们 你们 这个 那个 一个 一下 什么 怎么 如何 可以 需要 应该 使用 没有 不要 问题 代码 文件 修改 帮我 请帮 为什 时候 " +
	"修正 確認 問題 必要 使 場合 方法 "

// everydayStems belong to all programming. A small ledger makes them look rare, so they count half.
const everydayStems = " argument array behavior behaviour button case class clean command comment compon config configur " +
	"content copi count data default defin delet describ detail directori edg els empti end environ exampl exist fail featur " +
	"field folder handl import input instead item level list local logic messag method miss mode modul move number " +
	"object open option output page paramet part pass path plan point print process real refactor remov renam replac report " +
	"result return review script setup simpl singl sourc step string structur support system task text tool type user valid " +
	"valu variabl "
