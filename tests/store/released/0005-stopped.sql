BEGIN TRANSACTION;
CREATE TABLE claims (
	id TEXT NOT NULL, 
	project_id INTEGER NOT NULL, 
	segment_id INTEGER NOT NULL, 
	person_id INTEGER NOT NULL, 
	request_id TEXT, 
	picked_by TEXT NOT NULL, 
	pick_id INTEGER, 
	state TEXT NOT NULL, 
	skip_reason TEXT, 
	created_at DOUBLE NOT NULL, 
	expires_at DOUBLE NOT NULL, kind TEXT DEFAULT 'edit' NOT NULL, draft JSON, condition TEXT, 
	CONSTRAINT pk_claims PRIMARY KEY (id), 
	CONSTRAINT ck_claims_state CHECK (state IN ('open', 'done', 'released', 'skipped', 'expired')), 
	CONSTRAINT fk_claims_person_id FOREIGN KEY(person_id) REFERENCES people (id) ON DELETE CASCADE, 
	CONSTRAINT fk_claims_pick_id FOREIGN KEY(pick_id) REFERENCES picks (id) ON DELETE SET NULL, 
	CONSTRAINT fk_claims_project_id FOREIGN KEY(project_id) REFERENCES projects (id) ON DELETE CASCADE, 
	CONSTRAINT fk_claims_segment_id FOREIGN KEY(segment_id) REFERENCES segments (id) ON DELETE CASCADE, 
	CONSTRAINT uq_claims_person_id_request_id UNIQUE (person_id, request_id)
);
INSERT INTO "claims" VALUES('2c7e34f835b0d4d2b1be4a02',1,1,1,NULL,'chosen',NULL,'done',NULL,1.79873295403518080716e+09,1.79873325402342915538e+09,'edit',NULL,NULL);
INSERT INTO "claims" VALUES('d86313381622a8765072762a',1,2,1,NULL,'chosen',NULL,'done',NULL,1.79873295498974275583e+09,1.79873325497863698011e+09,'edit',NULL,NULL);
INSERT INTO "claims" VALUES('603d7d63ea72da925f84403e',1,1,2,NULL,'order',NULL,'done',NULL,1.79873295511087632177e+09,1.79873325510992169377e+09,'review',NULL,NULL);
INSERT INTO "claims" VALUES('17ca60aee2b5e317eeaf20bc',1,3,3,NULL,'chosen',NULL,'open',NULL,1.79873295547190451622e+09,1.79873325546505928042e+09,'edit',NULL,NULL);
INSERT INTO "claims" VALUES('8e7bcaad3275a14d02593340',1,8,3,NULL,'chosen',NULL,'open',NULL,1.79873295561180090908e+09,1.79873325561060762407e+09,'edit',NULL,NULL);
INSERT INTO "claims" VALUES('8583e7ae477c7f752b656e8c',3,10,4,NULL,'chosen',NULL,'done',NULL,1.79873295597130107882e+09,1.79873325596969127655e+09,'edit',NULL,NULL);
INSERT INTO "claims" VALUES('18868fb59028160ed530596c',3,11,4,NULL,'chosen',NULL,'done',NULL,1.79873295610069012639e+09,1.79873325609961628914e+09,'edit',NULL,NULL);
INSERT INTO "claims" VALUES('bbe6a316bac4402b91e92ab2',3,10,5,NULL,'order',NULL,'done',NULL,1.79873295619962215424e+09,1.79873325618881893159e+09,'review',NULL,NULL);
INSERT INTO "claims" VALUES('4aac79a072c31a6aeed2f31a',3,12,6,NULL,'chosen',NULL,'open',NULL,1.79873295643942117689e+09,1.79873325643301844594e+09,'edit',NULL,NULL);
INSERT INTO "claims" VALUES('8e6931afcbd3da944a61a59e',3,17,6,NULL,'chosen',NULL,'open',NULL,1.79873295656424832342e+09,1.79873325656080126759e+09,'edit',NULL,NULL);
CREATE TABLE dismissals (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	project_id INTEGER NOT NULL, 
	segment_id INTEGER NOT NULL, 
	warning TEXT NOT NULL, 
	CONSTRAINT fk_dismissals_project_id FOREIGN KEY(project_id) REFERENCES projects (id) ON DELETE CASCADE, 
	CONSTRAINT fk_dismissals_segment_id FOREIGN KEY(segment_id) REFERENCES segments (id) ON DELETE CASCADE
);
CREATE TABLE edits (
	id INTEGER NOT NULL, 
	label_id INTEGER NOT NULL, 
	claim_id TEXT, 
	request_id TEXT, 
	post_edit TEXT, 
	active DOUBLE NOT NULL, 
	idle DOUBLE NOT NULL, 
	away DOUBLE NOT NULL, 
	gaps JSON NOT NULL, 
	keystrokes INTEGER, 
	created_at DOUBLE NOT NULL, started_from TEXT DEFAULT 'mt' NOT NULL, 
	CONSTRAINT pk_edits PRIMARY KEY (id), 
	CONSTRAINT ck_edits_times CHECK (active >= 0 AND idle >= 0 AND away >= 0), 
	CONSTRAINT fk_edits_claim_id FOREIGN KEY(claim_id) REFERENCES claims (id) ON DELETE CASCADE, 
	CONSTRAINT fk_edits_label_id FOREIGN KEY(label_id) REFERENCES labels (id) ON DELETE CASCADE, 
	CONSTRAINT uq_edits_claim_id_request_id UNIQUE (claim_id, request_id)
);
INSERT INTO "edits" VALUES(1,1,'2c7e34f835b0d4d2b1be4a02','53a16a59c0004b89a7deff375b26317a','Öffnen Sie Ventil 1.',10.0,0.0,0.0,'[]',NULL,1798732954.18401,'mt');
INSERT INTO "edits" VALUES(2,2,'d86313381622a8765072762a','8db3faac9d33409ea97fa057ba62db07','Öffnen Sie Ventil 2.',10.0,0.0,0.0,'[]',NULL,1.79873295503699398038e+09,'mt');
INSERT INTO "edits" VALUES(3,3,'8583e7ae477c7f752b656e8c','14c9683438114f1f8f8069f9a4d56f05','Öffnen Sie Ventil 1.',10.0,0.0,0.0,'[]',NULL,1.798732956010017395e+09,'mt');
INSERT INTO "edits" VALUES(4,4,'18868fb59028160ed530596c','2a822d9e395c494ea40231fb1536e942','Öffnen Sie Ventil 2.',10.0,0.0,0.0,'[]',NULL,1.79873295614435482021e+09,'mt');
INSERT INTO "edits" VALUES(5,5,NULL,NULL,'Ventil 4 auf.',21.0,0.0,0.0,'[]',NULL,1.79873295688900017739e+09,'mt');
INSERT INTO "edits" VALUES(6,6,NULL,NULL,'Ventil 8 auf.',33.0,0.0,0.0,'[]',NULL,1.79873295688900279999e+09,'mt');
INSERT INTO "edits" VALUES(7,7,NULL,NULL,NULL,12.0,0.0,0.0,'[]',NULL,1.79873295688900399205e+09,'mt');
CREATE TABLE feature_sets (
	id INTEGER NOT NULL, 
	project_id INTEGER NOT NULL, 
	pool TEXT NOT NULL, 
	statistics JSON NOT NULL, 
	CONSTRAINT pk_feature_sets PRIMARY KEY (id), 
	CONSTRAINT fk_feature_sets_project_id FOREIGN KEY(project_id) REFERENCES projects (id) ON DELETE CASCADE
);
CREATE TABLE files (
	id INTEGER NOT NULL, 
	project_id INTEGER NOT NULL, 
	name TEXT NOT NULL, 
	original BLOB, 
	bilingual BOOLEAN NOT NULL, 
	created_at DOUBLE NOT NULL, imported_as TEXT, engines JSON, 
	CONSTRAINT pk_files PRIMARY KEY (id), 
	CONSTRAINT fk_files_project_id FOREIGN KEY(project_id) REFERENCES projects (id) ON DELETE CASCADE, 
	CONSTRAINT uq_files_project_id_name UNIQUE (project_id, name)
);
INSERT INTO "files" VALUES(1,1,'a.tsv',NULL,0,1.79873295352104902271e+09,NULL,NULL);
INSERT INTO "files" VALUES(2,1,'b.tsv',NULL,0,1.79873295358271121976e+09,NULL,NULL);
INSERT INTO "files" VALUES(3,6,'a.tsv',NULL,0,1.79873295574493980404e+09,NULL,NULL);
INSERT INTO "files" VALUES(4,3,'b.tsv',NULL,0,1.79873295578463506701e+09,NULL,NULL);
CREATE TABLE forecasts (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	project_id INTEGER NOT NULL, 
	spent DOUBLE NOT NULL, 
	seconds DOUBLE NOT NULL, 
	low DOUBLE NOT NULL, 
	high DOUBLE NOT NULL, 
	created_at DOUBLE NOT NULL, 
	sent_quote_id INTEGER, 
	CONSTRAINT fk_forecasts_sent_quote_id FOREIGN KEY(sent_quote_id) REFERENCES sent_quotes (id) ON DELETE CASCADE, 
	CONSTRAINT fk_forecasts_project_id FOREIGN KEY(project_id) REFERENCES projects (id) ON DELETE CASCADE
);
CREATE TABLE gpal_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT gpal_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "gpal_version" VALUES('0005');
CREATE TABLE job_parts (
	id INTEGER NOT NULL, 
	job_id INTEGER NOT NULL, 
	value JSON NOT NULL, 
	CONSTRAINT pk_job_parts PRIMARY KEY (id), 
	CONSTRAINT fk_job_parts_job_id FOREIGN KEY(job_id) REFERENCES jobs (id) ON DELETE CASCADE
);
CREATE TABLE jobs (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	project_id INTEGER, 
	kind TEXT NOT NULL, 
	params JSON NOT NULL, 
	upload BLOB, 
	state TEXT NOT NULL, 
	progress DOUBLE NOT NULL, 
	message TEXT NOT NULL, 
	result JSON, 
	created_at DOUBLE NOT NULL, 
	alive_at DOUBLE NOT NULL, 
	CONSTRAINT fk_jobs_project_id FOREIGN KEY(project_id) REFERENCES projects (id) ON DELETE CASCADE
);
CREATE TABLE labels (
	id INTEGER NOT NULL, 
	project_id INTEGER NOT NULL, 
	segment_id INTEGER NOT NULL, 
	person_id INTEGER, 
	seconds DOUBLE NOT NULL, 
	post_edit TEXT, 
	picked_by TEXT NOT NULL, 
	timing TEXT NOT NULL, 
	flag TEXT, 
	verdict TEXT, 
	chosen BOOLEAN NOT NULL, 
	revision BIGINT NOT NULL, 
	updated_at DOUBLE NOT NULL, "order" INTEGER, weight DOUBLE DEFAULT '1' NOT NULL, started_from TEXT DEFAULT 'mt' NOT NULL, condition TEXT, 
	CONSTRAINT pk_labels PRIMARY KEY (id), 
	CONSTRAINT ck_labels_seconds CHECK (seconds >= 0), 
	CONSTRAINT fk_labels_person_id FOREIGN KEY(person_id) REFERENCES people (id) ON DELETE CASCADE, 
	CONSTRAINT fk_labels_project_id FOREIGN KEY(project_id) REFERENCES projects (id) ON DELETE CASCADE, 
	CONSTRAINT fk_labels_segment_id FOREIGN KEY(segment_id) REFERENCES segments (id) ON DELETE CASCADE, 
	CONSTRAINT uq_labels_segment_id_person_id UNIQUE (segment_id, person_id)
);
INSERT INTO "labels" VALUES(1,1,1,1,10.0,'Öffnen Sie Ventil 1.','chosen','measured',NULL,NULL,0,3,1.79873295415534687046e+09,1,0.0,'mt',NULL);
INSERT INTO "labels" VALUES(2,1,2,1,10.0,'Öffnen Sie Ventil 2.','chosen','measured',NULL,NULL,0,5,1.79873295501632094383e+09,2,0.0,'mt',NULL);
INSERT INTO "labels" VALUES(3,3,10,4,10.0,'Öffnen Sie Ventil 1.','chosen','measured',NULL,NULL,0,3,1.79873295600423932071e+09,1,0.0,'mt',NULL);
INSERT INTO "labels" VALUES(4,3,11,4,10.0,'Öffnen Sie Ventil 2.','chosen','measured',NULL,NULL,0,5,1.79873295614215946195e+09,2,0.0,'mt',NULL);
INSERT INTO "labels" VALUES(5,5,4,7,21.0,'Ventil 4 auf.','import','imported',NULL,NULL,0,0,1.7987329568879303932e+09,NULL,1.0,'mt',NULL);
INSERT INTO "labels" VALUES(6,5,20,8,33.0,'Ventil 8 auf.','import','imported',NULL,NULL,0,0,1.79873295688793182365e+09,NULL,1.0,'mt',NULL);
INSERT INTO "labels" VALUES(7,5,21,NULL,12.0,NULL,'import','imported',NULL,NULL,0,0,1.79873295688793230062e+09,NULL,1.0,'mt',NULL);
CREATE TABLE "links" (
	id INTEGER NOT NULL, 
	token_hash TEXT NOT NULL, 
	name TEXT NOT NULL, 
	role TEXT NOT NULL, 
	project_id INTEGER, 
	created_at DOUBLE NOT NULL, 
	expires_at DOUBLE, 
	revoked_at DOUBLE, 
	CONSTRAINT pk_links PRIMARY KEY (id), 
	CONSTRAINT fk_links_project_id FOREIGN KEY(project_id) REFERENCES projects (id) ON DELETE CASCADE, 
	CONSTRAINT ck_links_role CHECK (role = 'manager' OR (role IN ('translator', 'reviewer') AND project_id IS NOT NULL))
);
CREATE TABLE memories (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	project_id INTEGER NOT NULL, 
	name TEXT NOT NULL, 
	complete BOOLEAN NOT NULL, 
	created_at DOUBLE NOT NULL, 
	CONSTRAINT fk_memories_project_id FOREIGN KEY(project_id) REFERENCES projects (id) ON DELETE CASCADE
);
CREATE TABLE memory_entries (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	memory_id INTEGER NOT NULL, 
	source TEXT NOT NULL, 
	target TEXT NOT NULL, 
	CONSTRAINT fk_memory_entries_memory_id FOREIGN KEY(memory_id) REFERENCES memories (id) ON DELETE CASCADE
);
CREATE TABLE models (
	id INTEGER NOT NULL, 
	project_id INTEGER NOT NULL, 
	feature_set_id INTEGER NOT NULL, 
	spec JSON NOT NULL, 
	fitted_on INTEGER NOT NULL, 
	last_label_id INTEGER NOT NULL, 
	labels_digest TEXT NOT NULL, 
	created_at DOUBLE NOT NULL, 
	CONSTRAINT pk_models PRIMARY KEY (id), 
	CONSTRAINT fk_models_feature_set_id FOREIGN KEY(feature_set_id) REFERENCES feature_sets (id) ON DELETE CASCADE, 
	CONSTRAINT fk_models_project_id FOREIGN KEY(project_id) REFERENCES projects (id) ON DELETE CASCADE
);
CREATE TABLE people (
	id INTEGER NOT NULL, 
	project_id INTEGER NOT NULL, 
	name TEXT NOT NULL, 
	claims_made INTEGER NOT NULL, 
	run_start INTEGER NOT NULL, 
	run_end INTEGER NOT NULL, 
	CONSTRAINT pk_people PRIMARY KEY (id), 
	CONSTRAINT fk_people_project_id FOREIGN KEY(project_id) REFERENCES projects (id) ON DELETE CASCADE, 
	CONSTRAINT uq_people_project_id_name UNIQUE (project_id, name)
);
INSERT INTO "people" VALUES(1,1,'Ana',0,0,0);
INSERT INTO "people" VALUES(2,1,'Rita',0,0,0);
INSERT INTO "people" VALUES(3,1,'Bo',0,0,0);
INSERT INTO "people" VALUES(4,3,'Ana',0,0,0);
INSERT INTO "people" VALUES(5,3,'Rita',0,0,0);
INSERT INTO "people" VALUES(6,3,'Bo',0,0,0);
INSERT INTO "people" VALUES(7,5,'ANA',0,0,0);
INSERT INTO "people" VALUES(8,5,'Cy',0,0,0);
CREATE TABLE picks (
	id INTEGER NOT NULL, 
	project_id INTEGER NOT NULL, 
	segment_id INTEGER NOT NULL, 
	model_id INTEGER NOT NULL, 
	picked_by TEXT NOT NULL, 
	strategy TEXT NOT NULL, 
	variance DOUBLE, 
	last_label_id INTEGER NOT NULL, 
	pending JSON NOT NULL, 
	queued BOOLEAN NOT NULL, probability DOUBLE, weight DOUBLE, 
	CONSTRAINT pk_picks PRIMARY KEY (id), 
	CONSTRAINT fk_picks_model_id FOREIGN KEY(model_id) REFERENCES models (id) ON DELETE CASCADE, 
	CONSTRAINT fk_picks_project_id FOREIGN KEY(project_id) REFERENCES projects (id) ON DELETE CASCADE, 
	CONSTRAINT fk_picks_segment_id FOREIGN KEY(segment_id) REFERENCES segments (id) ON DELETE CASCADE
);
CREATE TABLE pieces (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	file_id INTEGER, 
	job_id INTEGER, 
	data BLOB NOT NULL, 
	CONSTRAINT fk_pieces_file_id FOREIGN KEY(file_id) REFERENCES files (id) ON DELETE CASCADE, 
	CONSTRAINT fk_pieces_job_id FOREIGN KEY(job_id) REFERENCES jobs (id) ON DELETE CASCADE
);
CREATE TABLE projects (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	slug TEXT NOT NULL, 
	name TEXT NOT NULL, 
	source_lang TEXT, 
	target_lang TEXT, 
	seed BIGINT NOT NULL, 
	simulated BOOLEAN NOT NULL, 
	idle_limit DOUBLE NOT NULL, 
	count_away BOOLEAN NOT NULL, 
	model JSON NOT NULL, 
	strategy TEXT NOT NULL, 
	overlap_share DOUBLE NOT NULL, 
	overlap_people INTEGER NOT NULL, 
	archived BOOLEAN NOT NULL, 
	revision BIGINT NOT NULL, 
	created_at DOUBLE NOT NULL, pool_version INTEGER DEFAULT '0' NOT NULL, kind TEXT DEFAULT 'project' NOT NULL, target_id INTEGER, size INTEGER, state TEXT, alive_at DOUBLE, instructions TEXT DEFAULT '' NOT NULL, checks JSON DEFAULT '{}' NOT NULL, conditions JSON DEFAULT '{}' NOT NULL, terms JSON DEFAULT '{}' NOT NULL, 
	CONSTRAINT uq_projects_name UNIQUE (name), 
	CONSTRAINT uq_projects_slug UNIQUE (slug)
);
INSERT INTO "projects" VALUES(1,'update','update',NULL,NULL,0,0,120.0,1,'{}','uncertainty',0.0,2,0,10,1.79873295347330570221e+09,1,'project',NULL,NULL,NULL,NULL,'','{}','{}','{}');
INSERT INTO "projects" VALUES(3,'removal','removal',NULL,NULL,0,0,120.0,1,'{}','uncertainty',0.0,2,0,10,1.79873295571955180171e+09,1,'project',NULL,NULL,NULL,NULL,'','{}','{}','{}');
INSERT INTO "projects" VALUES(5,'stage c022be504b750319','stage c022be504b750319',NULL,NULL,0,0,120.0,1,'{}','uncertainty',0.0,2,0,0,1.79873295673730492589e+09,0,'stage',1,10,'committed',1.7987329569163746834e+09,'','{}','{}','{}');
INSERT INTO "projects" VALUES(6,'stage a7aaec585a62c780','stage a7aaec585a62c780',NULL,NULL,0,0,120.0,1,'{}','uncertainty',0.0,2,0,0,1.79873295706124544145e+09,0,'stage',3,3,'committed',1.798732957103613615e+09,'','{}','{}','{}');
CREATE TABLE questions (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	project_id INTEGER NOT NULL, 
	segment_id INTEGER NOT NULL, 
	person_id INTEGER NOT NULL, 
	request_id TEXT NOT NULL, 
	text TEXT NOT NULL, 
	answer TEXT, 
	answered_by TEXT, 
	answered_at DOUBLE, 
	seen BOOLEAN NOT NULL, 
	created_at DOUBLE NOT NULL, 
	CONSTRAINT fk_questions_project_id FOREIGN KEY(project_id) REFERENCES projects (id) ON DELETE CASCADE, 
	CONSTRAINT fk_questions_segment_id FOREIGN KEY(segment_id) REFERENCES segments (id) ON DELETE CASCADE, 
	CONSTRAINT fk_questions_person_id FOREIGN KEY(person_id) REFERENCES people (id) ON DELETE CASCADE
);
CREATE TABLE reviews (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	project_id INTEGER NOT NULL, 
	segment_id INTEGER NOT NULL, 
	person_id INTEGER NOT NULL, 
	translator_id INTEGER, 
	claim_id TEXT, 
	request_id TEXT, 
	outcome TEXT NOT NULL, 
	"before" TEXT NOT NULL, 
	text TEXT NOT NULL, 
	comment TEXT NOT NULL, 
	active DOUBLE NOT NULL, 
	idle DOUBLE NOT NULL, 
	away DOUBLE NOT NULL, 
	seconds DOUBLE NOT NULL, 
	gaps JSON NOT NULL, 
	keystrokes INTEGER, 
	seen BOOLEAN NOT NULL, 
	created_at DOUBLE NOT NULL, 
	CONSTRAINT fk_reviews_translator_id FOREIGN KEY(translator_id) REFERENCES people (id) ON DELETE CASCADE, 
	CONSTRAINT fk_reviews_claim_id FOREIGN KEY(claim_id) REFERENCES claims (id) ON DELETE CASCADE, 
	CONSTRAINT uq_reviews_claim_id_request_id UNIQUE (claim_id, request_id), 
	CONSTRAINT fk_reviews_project_id FOREIGN KEY(project_id) REFERENCES projects (id) ON DELETE CASCADE, 
	CONSTRAINT fk_reviews_segment_id FOREIGN KEY(segment_id) REFERENCES segments (id) ON DELETE CASCADE, 
	CONSTRAINT fk_reviews_person_id FOREIGN KEY(person_id) REFERENCES people (id) ON DELETE CASCADE
);
INSERT INTO "reviews" VALUES(1,1,1,2,1,'603d7d63ea72da925f84403e','083fa4ca407b46d4896c8551bfea6de9','corrected','Öffnen Sie Ventil 1.','Öffnen Sie das Ventil 1.','',10.0,0.0,0.0,10.0,'[]',NULL,0,1.79873295526856899258e+09);
INSERT INTO "reviews" VALUES(2,3,10,5,4,'bbe6a316bac4402b91e92ab2','125b6db6e809459da65b9221e77abea6','corrected','Öffnen Sie Ventil 1.','Öffnen Sie das Ventil 1.','',10.0,0.0,0.0,10.0,'[]',NULL,0,1.7987329562572669983e+09);
CREATE TABLE segment_changes (
	stage_id INTEGER NOT NULL, 
	segment_id INTEGER NOT NULL, 
	position INTEGER NOT NULL, 
	state TEXT, 
	details JSON, 
	CONSTRAINT pk_segment_changes PRIMARY KEY (stage_id, segment_id), 
	CONSTRAINT fk_segment_changes_stage_id FOREIGN KEY(stage_id) REFERENCES projects (id) ON DELETE CASCADE
);
INSERT INTO "segment_changes" VALUES(5,6,1,NULL,'{"source": "Open valve 6.", "mt": "Ventil 6 \u00f6ffnen.", "document": null, "note": "Mind the seal", "max_length": null, "match": null, "key": "6"}');
INSERT INTO "segment_changes" VALUES(5,1,2,NULL,NULL);
INSERT INTO "segment_changes" VALUES(5,2,-2147482646,'withdrawn',NULL);
INSERT INTO "segment_changes" VALUES(5,3,-2147482645,'withdrawn',NULL);
INSERT INTO "segment_changes" VALUES(5,4,3,'done',NULL);
INSERT INTO "segment_changes" VALUES(5,7,7,NULL,NULL);
INSERT INTO "segment_changes" VALUES(5,8,8,NULL,NULL);
INSERT INTO "segment_changes" VALUES(5,9,9,NULL,NULL);
INSERT INTO "segment_changes" VALUES(6,16,0,NULL,NULL);
INSERT INTO "segment_changes" VALUES(6,17,1,NULL,NULL);
INSERT INTO "segment_changes" VALUES(6,18,2,NULL,NULL);
CREATE TABLE "segments" (
	id INTEGER NOT NULL, 
	project_id INTEGER NOT NULL, 
	file_id INTEGER NOT NULL, 
	"key" TEXT NOT NULL, 
	position INTEGER NOT NULL, 
	document TEXT, 
	source TEXT NOT NULL, 
	mt TEXT NOT NULL, 
	tokens INTEGER NOT NULL, 
	features JSON, 
	tags JSON, 
	source_tree TEXT, 
	mt_tree TEXT, 
	evaluation BOOLEAN NOT NULL, 
	shuffle BIGINT NOT NULL, 
	state TEXT NOT NULL, 
	overlap_left INTEGER NOT NULL, 
	note TEXT, 
	max_length INTEGER, 
	"match" DOUBLE, source_hash BIGINT DEFAULT '0' NOT NULL, history BOOLEAN DEFAULT 0 NOT NULL, review TEXT, reviewed_text TEXT, condition TEXT, other_mts JSON, 
	CONSTRAINT pk_segments PRIMARY KEY (id), 
	CONSTRAINT fk_segments_project_id FOREIGN KEY(project_id) REFERENCES projects (id) ON DELETE CASCADE, 
	CONSTRAINT fk_segments_file_id FOREIGN KEY(file_id) REFERENCES files (id) ON DELETE CASCADE, 
	CONSTRAINT ck_segments_state CHECK (state IN ('free', 'held', 'done', 'withdrawn'))
);
INSERT INTO "segments" VALUES(1,1,1,'1',0,NULL,'Open valve 1.','Ventil 1 öffnen.',4,NULL,NULL,NULL,NULL,0,5847954829365935480,'done',0,NULL,NULL,NULL,2625515306835726779,0,'approved','Öffnen Sie das Ventil 1.',NULL,NULL);
INSERT INTO "segments" VALUES(2,1,1,'2',1,NULL,'Open valve 2.','Ventil 2 öffnen.',4,NULL,NULL,NULL,NULL,0,1665007015467655112,'done',0,NULL,NULL,NULL,6181049769754542945,0,NULL,NULL,NULL,NULL);
INSERT INTO "segments" VALUES(3,1,1,'3',2,NULL,'Open valve 3.','Ventil 3 öffnen.',4,NULL,NULL,NULL,NULL,0,1859975195966528320,'held',0,NULL,NULL,NULL,8446288943615562989,0,NULL,NULL,NULL,NULL);
INSERT INTO "segments" VALUES(4,1,1,'4',3,NULL,'Open valve 4.','Ventil 4 öffnen.',4,NULL,NULL,NULL,NULL,0,7105302989939984796,'free',0,NULL,NULL,NULL,7917325048045651255,0,NULL,NULL,NULL,NULL);
INSERT INTO "segments" VALUES(5,1,1,'5',4,NULL,'Open valve 5.','Ventil 5 öffnen.',4,NULL,NULL,NULL,NULL,0,2489027049774175656,'free',0,NULL,NULL,NULL,4584323659342757132,0,NULL,NULL,NULL,NULL);
INSERT INTO "segments" VALUES(6,1,1,'6',5,NULL,'Open valve 6.','Ventil 6 öffnen.',4,NULL,NULL,NULL,NULL,0,1459275066732928199,'free',0,NULL,NULL,NULL,3179654970568271190,0,NULL,NULL,NULL,NULL);
INSERT INTO "segments" VALUES(7,1,2,'11',6,NULL,'Open valve 11.','Ventil 11 öffnen.',4,NULL,NULL,NULL,NULL,0,1488256291789238187,'free',0,NULL,NULL,NULL,-1958731066310308235,0,NULL,NULL,NULL,NULL);
INSERT INTO "segments" VALUES(8,1,2,'12',7,NULL,'Open valve 12.','Ventil 12 öffnen.',4,NULL,NULL,NULL,NULL,0,7412490410584027123,'held',0,NULL,NULL,NULL,2218423376341087205,0,NULL,NULL,NULL,NULL);
INSERT INTO "segments" VALUES(9,1,2,'13',8,NULL,'Open valve 13.','Ventil 13 öffnen.',4,NULL,NULL,NULL,NULL,0,8900529544883176726,'free',0,NULL,NULL,NULL,-4992372932983801773,0,NULL,NULL,NULL,NULL);
INSERT INTO "segments" VALUES(10,3,3,'1',0,NULL,'Open valve 1.','Ventil 1 öffnen.',4,NULL,NULL,NULL,NULL,0,5847954829365935480,'done',0,NULL,NULL,NULL,2625515306835726779,0,'approved','Öffnen Sie das Ventil 1.',NULL,NULL);
INSERT INTO "segments" VALUES(11,3,3,'2',1,NULL,'Open valve 2.','Ventil 2 öffnen.',4,NULL,NULL,NULL,NULL,0,1665007015467655112,'done',0,NULL,NULL,NULL,6181049769754542945,0,NULL,NULL,NULL,NULL);
INSERT INTO "segments" VALUES(12,3,3,'3',2,NULL,'Open valve 3.','Ventil 3 öffnen.',4,NULL,NULL,NULL,NULL,0,1859975195966528320,'held',0,NULL,NULL,NULL,8446288943615562989,0,NULL,NULL,NULL,NULL);
INSERT INTO "segments" VALUES(13,3,3,'4',3,NULL,'Open valve 4.','Ventil 4 öffnen.',4,NULL,NULL,NULL,NULL,0,7105302989939984796,'free',0,NULL,NULL,NULL,7917325048045651255,0,NULL,NULL,NULL,NULL);
INSERT INTO "segments" VALUES(14,3,3,'5',4,NULL,'Open valve 5.','Ventil 5 öffnen.',4,NULL,NULL,NULL,NULL,0,2489027049774175656,'free',0,NULL,NULL,NULL,4584323659342757132,0,NULL,NULL,NULL,NULL);
INSERT INTO "segments" VALUES(15,3,3,'6',5,NULL,'Open valve 6.','Ventil 6 öffnen.',4,NULL,NULL,NULL,NULL,0,1459275066732928199,'free',0,NULL,NULL,NULL,3179654970568271190,0,NULL,NULL,NULL,NULL);
INSERT INTO "segments" VALUES(16,3,4,'11',6,NULL,'Open valve 11.','Ventil 11 öffnen.',4,NULL,NULL,NULL,NULL,0,1488256291789238187,'free',0,NULL,NULL,NULL,-1958731066310308235,0,NULL,NULL,NULL,NULL);
INSERT INTO "segments" VALUES(17,3,4,'12',7,NULL,'Open valve 12.','Ventil 12 öffnen.',4,NULL,NULL,NULL,NULL,0,7412490410584027123,'held',0,NULL,NULL,NULL,2218423376341087205,0,NULL,NULL,NULL,NULL);
INSERT INTO "segments" VALUES(18,3,4,'13',8,NULL,'Open valve 13.','Ventil 13 öffnen.',4,NULL,NULL,NULL,NULL,0,8900529544883176726,'free',0,NULL,NULL,NULL,-4992372932983801773,0,NULL,NULL,NULL,NULL);
INSERT INTO "segments" VALUES(19,5,1,'7',0,NULL,'Open valve 7.','Ventil 7 öffnen.',4,NULL,NULL,NULL,NULL,1,6167067909090857655,'free',0,NULL,NULL,NULL,-8899898675264910174,0,NULL,NULL,NULL,NULL);
INSERT INTO "segments" VALUES(20,5,1,'8',5,NULL,'Open valve 8.','Ventil 8 öffnen.',4,NULL,NULL,NULL,NULL,0,7548432216338202212,'done',0,NULL,NULL,NULL,2031389330642392159,0,NULL,NULL,NULL,NULL);
INSERT INTO "segments" VALUES(21,5,1,'9',6,NULL,'Open valve 9.','Ventil 9 öffnen.',4,NULL,NULL,NULL,NULL,0,717110030762777054,'done',0,NULL,NULL,NULL,-747458077784621177,0,NULL,NULL,NULL,NULL);
CREATE TABLE sent_quotes (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	project_id INTEGER NOT NULL, 
	quote JSON NOT NULL, 
	terms JSON NOT NULL, 
	offer JSON NOT NULL, 
	scope JSON NOT NULL, 
	created_at DOUBLE NOT NULL, 
	CONSTRAINT fk_sent_quotes_project_id FOREIGN KEY(project_id) REFERENCES projects (id) ON DELETE CASCADE
);
CREATE TABLE settings (
	"key" TEXT NOT NULL, 
	value JSON NOT NULL, 
	CONSTRAINT pk_settings PRIMARY KEY ("key")
);
CREATE TABLE terms (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	project_id INTEGER NOT NULL, 
	source TEXT NOT NULL, 
	target TEXT NOT NULL, 
	note TEXT NOT NULL, 
	forbidden BOOLEAN NOT NULL, 
	CONSTRAINT fk_terms_project_id FOREIGN KEY(project_id) REFERENCES projects (id) ON DELETE CASCADE
);
CREATE TABLE training (
	project_id INTEGER NOT NULL, 
	revision BIGINT NOT NULL, 
	trained_on INTEGER NOT NULL, 
	fitted_on INTEGER NOT NULL, 
	refitting BOOLEAN NOT NULL, 
	error TEXT, 
	curves JSON, 
	remaining JSON, 
	team JSON, 
	CONSTRAINT pk_training PRIMARY KEY (project_id), 
	CONSTRAINT fk_training_project_id FOREIGN KEY(project_id) REFERENCES projects (id) ON DELETE CASCADE
);
CREATE INDEX ix_feature_sets_project_id ON feature_sets (project_id);
CREATE INDEX ix_jobs_project_id ON jobs (project_id);
CREATE INDEX ix_job_parts_job_id ON job_parts (job_id);
CREATE INDEX ix_models_feature_set_id ON models (feature_set_id);
CREATE INDEX ix_models_project_id ON models (project_id);
CREATE INDEX ix_labels_project_id_revision ON labels (project_id, revision);
CREATE INDEX ix_picks_model_id ON picks (model_id);
CREATE INDEX ix_picks_project_id_queued_id ON picks (project_id, queued, id);
CREATE INDEX ix_picks_segment_id ON picks (segment_id);
CREATE INDEX ix_claims_pick_id ON claims (pick_id);
CREATE INDEX ix_claims_project_id_created_at ON claims (project_id, created_at);
CREATE INDEX ix_claims_project_id_state_expires_at ON claims (project_id, state, expires_at);
CREATE INDEX ix_claims_segment_id ON claims (segment_id);
CREATE UNIQUE INDEX uq_claims_one_holder ON claims (segment_id) WHERE state = 'open';
CREATE INDEX ix_edits_label_id ON edits (label_id);
CREATE INDEX ix_labels_person_id_order ON labels (person_id, "order");
CREATE INDEX ix_segments_file_id ON segments (file_id);
CREATE INDEX ix_segments_project_id_state_position ON segments (project_id, state, position);
CREATE INDEX ix_segments_project_id_state_evaluation_shuffle ON segments (project_id, state, evaluation, shuffle);
CREATE INDEX ix_segments_project_id_position ON segments (project_id, position);
CREATE INDEX ix_reviews_project_id ON reviews (project_id);
CREATE INDEX ix_reviews_segment_id ON reviews (segment_id);
CREATE INDEX ix_reviews_person_id ON reviews (person_id);
CREATE INDEX ix_reviews_translator_id_seen ON reviews (translator_id, seen);
CREATE INDEX ix_questions_project_id ON questions (project_id);
CREATE INDEX ix_questions_segment_id ON questions (segment_id);
CREATE INDEX ix_questions_person_id ON questions (person_id);
CREATE INDEX ix_dismissals_project_id ON dismissals (project_id);
CREATE INDEX ix_dismissals_segment_id ON dismissals (segment_id);
CREATE INDEX ix_terms_project_id ON terms (project_id);
CREATE INDEX ix_memories_project_id ON memories (project_id);
CREATE INDEX ix_memory_entries_memory_id ON memory_entries (memory_id);
CREATE INDEX ix_pieces_file_id ON pieces (file_id);
CREATE INDEX ix_pieces_job_id ON pieces (job_id);
CREATE INDEX ix_segments_repeats ON segments (project_id, source_hash) WHERE state = 'done';
CREATE INDEX ix_segments_to_review ON segments (project_id, position) WHERE state = 'done' AND review IS NULL AND NOT history;
CREATE INDEX ix_links_project_id ON links (project_id);
CREATE INDEX ix_links_token_hash ON links (token_hash);
CREATE INDEX ix_segments_project_id_overlap_left ON segments (project_id, overlap_left);
CREATE INDEX ix_sent_quotes_project_id ON sent_quotes (project_id);
CREATE INDEX ix_forecasts_project_id ON forecasts (project_id);
CREATE INDEX ix_forecasts_sent_quote_id ON forecasts (sent_quote_id);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('projects',6);
INSERT INTO "sqlite_sequence" VALUES('reviews',2);
COMMIT;
