weft_library(model model PUBLIC fmt::fmt)
weft_library(formats formats PUBLIC weft::model PRIVATE PkgConfig::yaml)
weft_library(schedulers schedulers PUBLIC weft::model)
weft_library(engine engine PUBLIC weft::model PRIVATE weft::schedulers)
