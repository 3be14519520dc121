/**
 * The stems of words that people use whatever the subject. A handful of documents cannot show which words are common,
 * and technical documents use these so seldom that they would look rare.
 */
export const COMMON_TERMS: ReadonlySet<string> = new Set(
  `abl actual add ago ahead almost along alreadi alway anoth answer anyon anyth around ask away back bad becom begin
  best better big bit book bring buy call came care case chang check choos clear close come continu copi cours creat
  day decid differ done draft earli easi either els end enough even ever everi everyon everyth exampl explain fact
  far fast feel file find fine finish first five fix follow found four free full get give go gone good got great
  group half hand happen hard head hear hello help high hold home hour idea instead keep kind know larg last late
  later learn least leav left less let life like line list littl live long look lot made main make mani mayb mean
  meant mind minut month morn move name need never new next nice night noth now number often ok okay old one open
  order part peopl person pick place plan play pleas point pretti print probabl problem project put question quick
  quit rather read readi real realli reason recommend rememb rest right run said say second see seem set sever short
  show side simpl sinc small someon someth soon sorri sound start still stop stori suggest sure take talk team tell
  ten text thank thing think third thought three time today togeth tomorrow top tri turn two understand use usual
  wait walk want way week well went whole word work world write wrong wrote year yes yesterday yet`.split(/\s+/),
);
