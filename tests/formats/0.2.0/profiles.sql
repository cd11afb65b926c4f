BEGIN TRANSACTION;
CREATE TABLE "_sqlite_migrations" (
   "id" INTEGER PRIMARY KEY,
   "migration_set" TEXT,
   "name" TEXT,
   "applied_at" TEXT
);
INSERT INTO "_sqlite_migrations" VALUES(1,'corpus','001_people_and_pages','2027-01-04 19:23:42.340306+00:00');
INSERT INTO "_sqlite_migrations" VALUES(2,'corpus','002_crawls','2027-01-04 19:23:42.341702+00:00');
INSERT INTO "_sqlite_migrations" VALUES(3,'corpus','010_imports','2027-01-04 19:23:42.342191+00:00');
INSERT INTO "_sqlite_migrations" VALUES(4,'corpus','011_passages','2027-01-04 19:23:42.351820+00:00');
INSERT INTO "_sqlite_migrations" VALUES(5,'corpus','020_retries_and_archives','2027-01-04 19:23:42.353888+00:00');
INSERT INTO "_sqlite_migrations" VALUES(6,'analysis','001_analyses','2027-01-04 19:23:43.277662+00:00');
INSERT INTO "_sqlite_migrations" VALUES(7,'analysis','002_statements','2027-01-04 19:23:43.278392+00:00');
INSERT INTO "_sqlite_migrations" VALUES(8,'analysis','003_statement_corrections','2027-01-04 19:23:43.287793+00:00');
INSERT INTO "_sqlite_migrations" VALUES(9,'analysis','004_answers','2027-01-04 19:23:43.288906+00:00');
CREATE TABLE aliases (
    person_id INTEGER NOT NULL REFERENCES people (id) ON DELETE CASCADE,
    alias TEXT NOT NULL,
    key TEXT NOT NULL,
    PRIMARY KEY (person_id, key)
);
INSERT INTO "aliases" VALUES(1,'Ada Lovelace','ada lovelace');
INSERT INTO "aliases" VALUES(2,'Isaac Newton','isaac newton');
CREATE TABLE analyses (
    id INTEGER PRIMARY KEY,
    person_id INTEGER NOT NULL REFERENCES people (id) ON DELETE CASCADE,
    text_hash TEXT NOT NULL,
    finder TEXT NOT NULL,
    version TEXT NOT NULL,
    UNIQUE (person_id, text_hash, finder)
);
INSERT INTO "analyses" VALUES(1,1,'ab91de7a28dea9f6e8914495fa9bd3e376d6af9c5306b66f9dd9e222bbb07483','mentions 3776820f8d5c790a','3a8956424d34 57a8744618f9');
INSERT INTO "analyses" VALUES(2,1,'dbd1bf46ea1379ea73e064ac6ba88c53ee0dee5be39b04b9a296a7729fb824e9','mentions 3776820f8d5c790a','3a8956424d34 57a8744618f9');
INSERT INTO "analyses" VALUES(3,2,'b9c15281055dfcf0154386a5717fa60418988c8e647ea605b6283411144c8956','mentions 3776820f8d5c790a','3a8956424d34 4e1ddb9fa1d4');
INSERT INTO "analyses" VALUES(4,1,'ab91de7a28dea9f6e8914495fa9bd3e376d6af9c5306b66f9dd9e222bbb07483','shipped','2f32dad231f2 57a8744618f9');
INSERT INTO "analyses" VALUES(5,1,'dbd1bf46ea1379ea73e064ac6ba88c53ee0dee5be39b04b9a296a7729fb824e9','shipped','2f32dad231f2 57a8744618f9');
INSERT INTO "analyses" VALUES(6,2,'b9c15281055dfcf0154386a5717fa60418988c8e647ea605b6283411144c8956','shipped','2f32dad231f2 4e1ddb9fa1d4');
CREATE TABLE answers (
    person_id INTEGER NOT NULL REFERENCES people (id) ON DELETE CASCADE,
    -- A hash of the model's name, the prompt and the masked passage.
    request TEXT NOT NULL,
    -- The model, as the server named it.
    served_by TEXT NOT NULL,
    -- Each statement's code by its number in the passage: {"4": "d2 com+ res-"}.
    codes TEXT NOT NULL,
    PRIMARY KEY (person_id, request)
);
INSERT INTO "answers" VALUES(2,'946bb3518db5b7f073019cdfc0612daa54f7c56811b49f79d769e6bcfc13c4ed','stand-in','{}');
CREATE TABLE attributes (
    person_id INTEGER NOT NULL REFERENCES people (id) ON DELETE CASCADE,
    attribute TEXT NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (person_id, attribute)
);
INSERT INTO "attributes" VALUES(2,'country','England');
CREATE TABLE corrections (
    person_id INTEGER NOT NULL REFERENCES people (id) ON DELETE CASCADE,
    sentence TEXT NOT NULL,
    start INTEGER NOT NULL,
    word TEXT NOT NULL,
    marker TEXT NOT NULL,
    about TEXT NOT NULL,
    -- Whether the coder could not see the product's answer.
    blind INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (person_id, sentence, start)
);
INSERT INTO "corrections" VALUES(2,'Newton was secretive and solitary.',11,'secretive','secretive','work_or_act',0);
CREATE TABLE imports (
    fingerprint TEXT PRIMARY KEY,
    pages INTEGER NOT NULL,
    finished INTEGER NOT NULL
);
CREATE TABLE links (
    person_id INTEGER NOT NULL REFERENCES people (id) ON DELETE CASCADE,
    url TEXT NOT NULL,
    -- wikipedia, wikiquote, wikidata, article, user, search or result
    origin TEXT NOT NULL,
    -- 2 and up for the later pages of one biography.
    part INTEGER NOT NULL DEFAULT 1,
    page_id INTEGER REFERENCES pages (id) ON DELETE SET NULL,
    checked_at TEXT,
    problem TEXT, archive TEXT, failures INTEGER NOT NULL DEFAULT 0, failed_at TEXT,
    PRIMARY KEY (person_id, url)
);
INSERT INTO "links" VALUES(1,'http://127.0.0.1:44095/wiki/Ada_Lovelace','wikipedia',1,1,'2027-01-04T19:23:42.376496+00:00',NULL,NULL,0,NULL);
CREATE TABLE lookups (
    query TEXT PRIMARY KEY,
    person_id INTEGER NOT NULL REFERENCES people (id) ON DELETE CASCADE
);
INSERT INTO "lookups" VALUES('Q7259',1);
INSERT INTO "lookups" VALUES('Ada Lovelace',1);
CREATE TABLE mentions (
    analysis_id INTEGER NOT NULL REFERENCES analyses (id) ON DELETE CASCADE,
    marker TEXT NOT NULL,
    word TEXT NOT NULL,
    offset INTEGER NOT NULL,
    sentence TEXT NOT NULL,
    start INTEGER NOT NULL,
    about TEXT NOT NULL,
    confidence REAL NOT NULL,
    degree TEXT NOT NULL
);
INSERT INTO "mentions" VALUES(1,'inquisitive','inquisitive',554,'She was an inquisitive and imaginative child, who at twelve studied the anatomy of birds in order to design a flying machine.',11,'subject',0.96,'');
INSERT INTO "mentions" VALUES(1,'imaginative','imaginative',570,'She was an inquisitive and imaginative child, who at twelve studied the anatomy of birds in order to design a flying machine.',27,'subject',0.97,'');
INSERT INTO "mentions" VALUES(1,'intelligent','intelligent',1491,'Lovelace was intelligent, ambitious and unconventional.',13,'subject',0.99,'');
INSERT INTO "mentions" VALUES(1,'ambitious','ambitious',1504,'Lovelace was intelligent, ambitious and unconventional.',26,'subject',0.99,'');
INSERT INTO "mentions" VALUES(1,'unconventional','unconventional',1518,'Lovelace was intelligent, ambitious and unconventional.',40,'subject',0.99,'');
INSERT INTO "mentions" VALUES(1,'lively','lively',1553,'In company she was lively and talkative, and she enjoyed dancing, riding and the conversation of scientists.',19,'subject',0.99,'');
INSERT INTO "mentions" VALUES(1,'talkative','talkative',1564,'In company she was lively and talkative, and she enjoyed dancing, riding and the conversation of scientists.',30,'subject',0.99,'');
INSERT INTO "mentions" VALUES(1,'playful','playful',1662,'Her letters show a playful and often boastful woman, confident that she had singular powers.',19,'subject',0.99,'');
INSERT INTO "mentions" VALUES(1,'boastful','boastful',1680,'Her letters show a playful and often boastful woman, confident that she had singular powers.',37,'subject',0.99,'');
INSERT INTO "mentions" VALUES(1,'confident','confident',1696,'Her letters show a playful and often boastful woman, confident that she had singular powers.',53,'subject',0.93,'');
INSERT INTO "mentions" VALUES(1,'moody','moody',1749,'She was also moody and restless: spells of intense work alternated with exhaustion, and she took up and dropped the harp, singing and mesmerism in turn.',13,'subject',0.99,'');
INSERT INTO "mentions" VALUES(1,'restless','restless',1759,'She was also moody and restless: spells of intense work alternated with exhaustion, and she took up and dropped the harp, singing and mesmerism in turn.',23,'subject',0.98,'');
INSERT INTO "mentions" VALUES(1,'impatient','impatient',1902,'She could be impatient and demanding with collaborators, and she quarrelled with Babbage in the summer that the notes went to press, although they remained friends.',13,'subject',0.83,'');
INSERT INTO "mentions" VALUES(1,'demanding','demanding',1916,'She could be impatient and demanding with collaborators, and she quarrelled with Babbage in the summer that the notes went to press, although they remained friends.',27,'work_or_act',0.36,'');
INSERT INTO "mentions" VALUES(1,'reckless','reckless',2079,'In her thirties she was reckless with money.',24,'subject',0.99,'');
INSERT INTO "mentions" VALUES(3,'secretive','secretive',11,'Newton was secretive and solitary.',11,'subject',0.99,'');
INSERT INTO "mentions" VALUES(3,'solitary','solitary',25,'Newton was secretive and solitary.',25,'subject',0.99,'');
CREATE TABLE page_html (
    page_id INTEGER PRIMARY KEY REFERENCES pages (id) ON DELETE CASCADE,
    html BLOB NOT NULL
);
INSERT INTO "page_html" VALUES(1,X'780185565D6FDC44147DF7AFB8EC0B206D129212B594CD4A690B4A455204ADD4E7B17D6D4F773CE3CEC76E2C84C47FE01FF24B3877C69B4408C14B3E6CCFFD38E7DC7367F345EB9A384F4C431CCDB6DAC82F32CAF6572BB62B79C0AAC5AF91A3A266503E70BC5AA5D89DBC90B75147C3DBEB56D1ADDBB3510D6FCECAB3E58855235FAD5A0E8DD753D4CEAEA87136B245946B0A83F3916AED7AAFA66126D7D1D3586BFAC1F6468781461507C60FDD686549D9960E5E47F6A75244AEAD24EAD9B257D1F92769EEB8D5EAA3DE6944F1BB34ADF35994409DF3A4DA4FDC44BD57E6CB407CAFC6C9304AF4530A12BBD4BDFDF5F6F5CFEF7EA42BFA6D75E83F48D3AB97ABA7A5AED67821496A15F86DE4F16D8B2F7E797E71F9DDEAF7EF37674B9C6A73B6005ABB7646FCE19C747BB5EAB40FF106506BDBAFFE81E7708EEF5ABDCF1F8E879305BF93C8F771B5CD6F1AA342B85AE1E5240CF91397E294F0B6DA4CDBEBD4A700F6A4DC9F107F4DAF5D02052108DE47DEE8ABF36FE80D373CD6ECE9FCC5F925FDF5C79F74F19CDE81D9E5E1E5C5D76BDA59770007410256C7E300154FC0CDFF3246EF07261DC8F398C3729B791890D53A5445CED26B08CD70A85EA9BA563D83996BABCC0CFA95910CDA32120EBA19B29A94B638C5D20E6442194C9A522DD241F8C68D0003F1272F421BC3E9E66C12EC2FB63F20CF4C4677D02DFE15B88E1DE5866AE72D21FAADB3ADB3EB1CDE5939C2BD8E1A8A8458066DDA63EEC971C4D7BEA557B377F6946E24AFF2107CA802E32F1C817A07C80FC5E5249DDEE30FE61D7A37ED3ACB5BDE59DEE3F0CEF281049D4E66C09788A393BF69506D7E1513248FB0DA568F932274B4141ACDB6015C481D51389A118C068799075E3BE6099A2809BC1B690035CB189C66AA165EB5FD9C7440CF7BAE242E7A070D9848D49E1110421CA948F1C0060F434CAD464D924DE14337E6F9AEB56F8354018CD041740473D03D04459D99510A3A403CCBA774C72A4005C0BA8BB9C064558DE9C4998332BB2C9B51D9994638CA101E8193925D2713AE8DC99F49119E439496015C258C2F2A98B66F2DF4FEEC32F3018BF052F5479CD46A5C06463AABB98197912846A23CC8240E9E9966C6E0C138C593E8C3C073E626BFAB323C50C0A3EC3E3ABF7B109CCC032C8C16B10B3628E799E0F944240162C0D0324498ED0F2D760AE40259945BCF19E703E20A9B136C155E9BBBD5A17AA3BB8E514083F2F3F01466C548B44D382E5A2A7C053AE838D09DF233BD7723FB3D801002DBD25C795D2C25051806DD39DF2BBBAE04A338B8D40F90C0001D8884472DFF023A84421090AE4535E689A1E31F6DF7E046F762DCA794E9F8F6593EFF38C4AA8A5ED9008497C66E13424123D08467058B98D48436D0B590FD6F7E218D2D16935540E263B9D403D0A1313543659CED4596038A953839686614FD17FDE0F1485883D058822EDD217FB8A8166693E0068BE5E437AFD85B3C34BAB2497C3414F495098E8292D30216920B409CF95970133A4B432015E99079296D8954B45040167D5492D705E925E8E6516FE2A7AA81361F44F7205F99150D61A13E2CCF8888638D29772057484F162A11E501756532399243A6EE685F0616006391AF23C6325BC23A7B847CC1F6939B21B156598815CBC76B5972E573BCCFE17D78A035FB55D42102A61BB46B38A2EE806C005AD164D4DC2523C7AB32E2B5032FF2E8E060066B09D8E916152FC02287D86440D26414CCD881ED8583EC6DC2C3E8B08E734DE212309DF0B20A13401123C9F858A09AF95006F594A9CBA3C2F783C27E053E850D693A3AB7A334E580AD77D30400444DA001D70F296581A01A3960C8741865EC63F2D818EF332AA2A21A8B12584738782CB17007B219BE9CBA71C628AC28999B27F6F739C1C4503B92CA67C72D9A3320764823521674A4A83212878C98C38E44F3E8C4945996B267D9D5D8B188D7C11C6DFB6481DECA5064F37B9016E6B7E854C38460DF479D786E76826CB1107836CFA559E31003D722580D56044EA31BD8352E93C7A6B8F12CCB6B5207545149D59D1AE5735CED10091565D8F2C201610DC4861665190DA8623E09FABEB08347529C4CBEE7CF49568288A04ED9F56BACA216346143946D2B216E52B383F6C5A670178AB0CC7EC02502818F2BE40CB7B3ED26FFAC369DC32DC66F3FE27E2A1B08CEACF2853AE122039DB55C36D27FDC3B4F250D4E05973C2C1BEBAEC15D17D3BC84C62572B93D9E955BFBDF342827A2');
CREATE TABLE pages (
    id INTEGER PRIMARY KEY,
    person_id INTEGER NOT NULL REFERENCES people (id) ON DELETE CASCADE,
    url TEXT NOT NULL,
    source TEXT NOT NULL,
    title TEXT NOT NULL,
    -- The product's verdict, and the user's, which outranks it.
    biography INTEGER NOT NULL,
    reason TEXT NOT NULL,
    duplicate_of INTEGER REFERENCES pages (id) ON DELETE SET NULL,
    decision TEXT CHECK (decision IN ('keep', 'drop')),
    kept INTEGER GENERATED ALWAYS AS (
        coalesce(decision = 'keep', biography AND duplicate_of IS NULL)
    ),
    fetched_at TEXT NOT NULL,
    dated TEXT,
    revision TEXT,
    licence TEXT,
    etag TEXT,
    last_modified TEXT,
    words INTEGER NOT NULL,
    text_hash TEXT NOT NULL,
    sections TEXT NOT NULL,
    locators TEXT NOT NULL,
    -- Last, so that SQLite reads the other columns without walking through it.
    text TEXT NOT NULL, attributes TEXT NOT NULL DEFAULT '{}', set_aside TEXT NOT NULL DEFAULT '[]', repeated TEXT NOT NULL DEFAULT '[]', section_decisions TEXT NOT NULL DEFAULT '{}',
    UNIQUE (person_id, url)
);
INSERT INTO "pages" VALUES(1,1,'http://127.0.0.1:44095/wiki/Ada_Lovelace','en.wikipedia.org','Ada Lovelace',1,'it is Wikipedia''s article on Q7259',NULL,NULL,'2027-01-04T19:23:42+00:00',NULL,NULL,'CC BY-SA',NULL,'Mon, 04 Jan 2027 17:05:56 GMT',383,'ab91de7a28dea9f6e8914495fa9bd3e376d6af9c5306b66f9dd9e222bbb07483','[[275, "Early life"], [874, "Work"], [1478, "Character"], [2055, "Last years"]]','[]','Augusta Ada King, Countess of Lovelace (10 December 1815 – 27 November 1852), known as Ada Lovelace, was an English mathematician and writer. She is remembered for her notes on Charles Babbage''s Analytical Engine, which contain one of the first published computer programs.

Lovelace was born in London, the only legitimate child of the poet Lord Byron. Her parents separated when she was five weeks old, and she never knew her father. Her mother had her tutored in mathematics and science, partly in the hope of keeping her from his example. She was an inquisitive and imaginative child, who at twelve studied the anatomy of birds in order to design a flying machine. Measles left her unable to walk for many months, and she was often ill for the rest of her life.

In 1835 she married William King, who became Earl of Lovelace three years later. They had three children.

She met Babbage in 1833, when she was seventeen, and was fascinated by the working portion of his Difference Engine. She continued her studies with Mary Somerville and later with Augustus De Morgan, who thought that she might become an original mathematical investigator. In 1843 she published a translation of Luigi Menabrea''s paper on the Analytical Engine, with notes of her own that were much longer than the paper. The last of them sets out how the machine could compute the Bernoulli numbers. She also saw that such an engine might work on things other than numbers, and might even compose music.

Lovelace was intelligent, ambitious and unconventional. In company she was lively and talkative, and she enjoyed dancing, riding and the conversation of scientists. Her letters show a playful and often boastful woman, confident that she had singular powers. She was also moody and restless: spells of intense work alternated with exhaustion, and she took up and dropped the harp, singing and mesmerism in turn. She could be impatient and demanding with collaborators, and she quarrelled with Babbage in the summer that the notes went to press, although they remained friends.

In her thirties she was reckless with money. She lost heavily on horse races, and secretly pawned the family diamonds. She died of cancer at thirty-six, and at her own request was buried beside her father at Hucknall in Nottinghamshire.','{}','[]','[]','{"Last years": "drop"}');
INSERT INTO "pages" VALUES(2,2,'https://example.org/newton','example.org','',1,'supplied by the user',NULL,'keep','2027-01-04T19:23:43+00:00',NULL,NULL,NULL,NULL,NULL,5,'b9c15281055dfcf0154386a5717fa60418988c8e647ea605b6283411144c8956','[]','[]','Newton was secretive and solitary.','{"country": "England"}','[]','[]','{}');
INSERT INTO "pages" VALUES(3,1,'texts.jsonl#dbd1bf46','texts.jsonl','',1,'supplied by the user',NULL,NULL,'2027-01-04T19:23:43+00:00',NULL,NULL,NULL,NULL,NULL,6,'dbd1bf46ea1379ea73e064ac6ba88c53ee0dee5be39b04b9a296a7729fb824e9','[]','[]','Ada Byron was born in London.','{}','[]','[]','{}');
CREATE TABLE people (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    wikidata_id TEXT UNIQUE,
    description TEXT,
    gender TEXT,
    born INTEGER,
    died INTEGER,
    occupations TEXT NOT NULL DEFAULT '[]'
);
INSERT INTO "people" VALUES(1,'Ada Lovelace','Q7259','English mathematician and writer','female',1815,1852,'[]');
INSERT INTO "people" VALUES(2,'Isaac Newton','Q935',NULL,NULL,NULL,NULL,'[]');
CREATE TABLE statement_corrections (
    person_id INTEGER NOT NULL REFERENCES people (id) ON DELETE CASCADE,
    sentence TEXT NOT NULL,
    kind TEXT NOT NULL,
    -- As in statements. Empty for a sentence that is no statement.
    facets TEXT NOT NULL,
    -- For a sentence of a blind sample: the facets that it was given there, which a later change
    -- of mind leaves alone, and a weight in inverse proportion to its chance of being drawn.
    blind_facets TEXT,
    weight REAL,
    PRIMARY KEY (person_id, sentence)
);
INSERT INTO "statement_corrections" VALUES(1,'Ada Byron was born in London.','description','energy high',NULL,NULL);
CREATE TABLE statements (
    analysis_id INTEGER NOT NULL REFERENCES analyses (id) ON DELETE CASCADE,
    sentence TEXT NOT NULL,
    offset INTEGER NOT NULL,
    kind TEXT NOT NULL,
    -- Each facet with its pole, the likeliest first: "temper low, compassion high".
    facets TEXT NOT NULL,
    confidence REAL NOT NULL
);
INSERT INTO "statements" VALUES(4,'She was an inquisitive and imaginative child, who at twelve studied the anatomy of birds in order to design a flying machine.',543,'description','curiosity high, imagination high',0.92);
INSERT INTO "statements" VALUES(4,'Lovelace was intelligent, ambitious and unconventional.',1478,'description','curiosity high, imagination high, productiveness high',0.95);
INSERT INTO "statements" VALUES(4,'In company she was lively and talkative, and she enjoyed dancing, riding and the conversation of scientists.',1534,'description','sociability high, energy high, curiosity high',0.93);
INSERT INTO "statements" VALUES(4,'Her letters show a playful and often boastful woman, confident that she had singular powers.',1643,'description','modesty low, energy high, contentment high',0.88);
INSERT INTO "statements" VALUES(4,'She was also moody and restless: spells of intense work alternated with exhaustion, and she took up and dropped the harp, singing and mesmerism in turn.',1736,'description','temper low, energy high',0.95);
INSERT INTO "statements" VALUES(4,'She could be impatient and demanding with collaborators, and she quarrelled with Babbage in the summer that the notes went to press, although they remained friends.',1889,'description','respectfulness low, temper low',0.94);
INSERT INTO "statements" VALUES(4,'In her thirties she was reckless with money.',2055,'description','responsibility low',0.95);
INSERT INTO "statements" VALUES(4,'She lost heavily on horse races, and secretly pawned the family diamonds.',2100,'habit','responsibility low, honesty low',0.81);
INSERT INTO "statements" VALUES(6,'Newton was secretive and solitary.',0,'description','sociability low',0.98);
CREATE UNIQUE INDEX "idx__sqlite_migrations_migration_set_name"
    ON "_sqlite_migrations" ("migration_set", "name");
CREATE INDEX aliases_by_key ON aliases (key);
CREATE INDEX pages_by_url ON pages (url);
CREATE INDEX pages_by_duplicate ON pages (duplicate_of);
CREATE INDEX lookups_by_person ON lookups (person_id);
CREATE INDEX links_by_page ON links (page_id);
CREATE INDEX links_by_url ON links (url);
CREATE INDEX pages_by_text ON pages (person_id, text_hash);
CREATE INDEX mentions_by_analysis ON mentions (analysis_id);
CREATE INDEX statements_by_analysis ON statements (analysis_id);
CREATE INDEX answers_by_request ON answers (request);
COMMIT;
