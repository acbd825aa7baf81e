"""What English words say about the things they name, written from general knowledge."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


MALE = _words(
    """
    mr mister sir lord monsieur herr signor senor señor don master
    man boy gentleman guy lad fellow chap father dad daddy papa son brother husband uncle nephew
    grandfather grandpa grandson stepfather boyfriend groom bridegroom widower bachelor king prince
    duke earl baron emperor sultan monk friar priest pope bishop abbot vicar rector parson squire
    knight butler waiter landlord hero wizard schoolboy cowboy
    """
)
FEMALE = _words(
    """
    mrs ms miss lady madam madame mme mademoiselle dame frau signora señora
    woman girl lass maid maiden mother mom mum mommy mamma mama daughter sister wife aunt niece
    grandmother grandma granny granddaughter stepmother girlfriend bride widow spinster queen
    princess duchess countess baroness empress nun mistress governess actress waitress hostess
    landlady heroine goddess witch housewife housekeeper matron damsel schoolgirl
    """
)
PEOPLE = _words(
    """
    person people human child baby infant kid youth adult parent cousin relative spouse twin orphan
    friend neighbor neighbour companion partner colleague comrade lover enemy rival opponent
    stranger guest host visitor passenger traveler traveller customer client patient victim witness
    suspect prisoner captive slave servant owner boss chief leader ruler manager director employee
    employer worker member citizen resident native villager peasant student pupil teacher professor
    prof scholar doctor dr nurse surgeon physician lawyer attorney judge detective inspector sheriff
    officer official agent spy guard soldier warrior captain capt commander lieutenant lt sergeant
    sgt colonel col major general gen admiral corporal pilot sailor mate president minister senator
    governor mayor ambassador consul secretary clerk assistant candidate reverend saint prophet
    author writer poet editor reporter actor singer painter player athlete winner narrator speaker
    reader protagonist character farmer shepherd hunter miller baker butcher cook chef driver
    engineer mechanic miner merchant trader banker keeper bartender porter messenger thief robber
    killer murderer criminal pirate beggar fool giant dwarf god devil angel ghost expert researcher
    founder survivor attacker intruder explorer astronaut police folk men women children
    """
)
PERSON_ENDINGS = ("ologist", "entist", "alist", "artist", "ician", "arian", "keeper")
AGENT_ENDINGS = ("er", "or", "ist", "ant", "ian", "ee", "ess")
CREATURES = _words(
    """
    animal beast creature monster alien robot dragon dog puppy hound cat kitten horse pony donkey
    ass mule cow bull ox calf pig sheep lamb goat wolf fox bear lion tiger leopard elephant camel
    monkey ape deer stag hare rabbit mouse rat squirrel weasel bat tortoise turtle frog toad snake
    serpent fish whale crab bird crow raven eagle hawk owl dove sparrow swallow stork crane swan
    goose duck hen cock rooster peacock ant bee fly spider grasshopper
    """
)
GROUPS = _words(
    """
    family couple pair group team crew crowd band gang tribe army troop staff company firm party
    government committee council board jury audience class club community population public
    """
)
PLACES = _words(
    """
    city town village county state kingdom republic island river lake sea bay mountain valley park
    street road square hall house castle station university college school church museum hotel
    court office department institute society association corporation union earth mars venus
    """
)
TIMES = _words(
    """
    time moment minute hour day night morning afternoon evening week month year century today
    yesterday tomorrow monday tuesday wednesday thursday friday saturday sunday january february
    march july september october november december
    """
)
MALE_NAMES = _words(
    """
    aaron abraham adam alan albert alexander alfred andrew anthony arthur ben benjamin bill billy
    bob brian bruce carl carlos charles charlie christopher dan daniel dave david dennis dick
    donald douglas ed eddie edgar edmund edward eric ernest francis frank fred frederick gary
    george greg gregory hank hans harold harry henry herbert howard hugh ian isaac ivan jack jacob
    jake james jason jeff jeremy jesus jim jimmy joe johann john johnny jonathan jose joseph joshua
    juan karl keith kevin larry leo louis luke mark martin matt matthew michael mike mohammed moses
    ned nicholas nick oliver oscar patrick paul pete peter philip pierre ralph richard robert roger
    ronald roy samuel scott simon stephen steve steven ted thomas tim timothy tom tommy tony victor
    vincent walter william
    """
)
FEMALE_NAMES = _words(
    """
    agnes alice amanda amy angela ann anna anne annie barbara beth betty carol caroline catherine
    charlotte claire clara diana dora dorothy edith eleanor eliza elizabeth ellen emily emma esther
    eva eve fanny florence frances grace hannah harriet helen irene isabel isabella jane janet
    jennifer jenny jessica jill joan judith judy julia julie karen kate katherine kitty laura lily
    linda lisa louisa louise lucy lydia maggie margaret maria marie marion martha mary molly nancy
    nora olivia patricia peggy polly rachel rebecca rose ruth sally sara sarah sophia sophie susan
    sylvia victoria
    """
)
PERSONAL_VERBS = _words(
    """
    say tell ask reply answer cry shout whisper exclaim explain insist admit think know believe
    wonder realize realise remember decide want wish hope feel see hear notice learn look smile
    laugh nod sigh sit walk try meet marry agree
    """
)
INDEFINITES = _words("someone somebody anyone anybody everyone everybody nobody one")
DEMONSTRATIVES = _words("this that something anything everything nothing what")
QUANTIFIERS = _words("these those some many both few several others")
# Words whose "it" is often empty: "it rains", "it seems that", "it is late".
WEATHER_VERBS = _words("rain snow hail drizzle thunder")
RAISING_VERBS = _words("be seem appear happen turn become take occur matter follow look feel")
# "Ann took it with her" needs no reflexive, unlike "Ann talked to her".
PLACE_PREPOSITIONS = _words("with about around behind before beside above below beneath near")
