# Runs a page's R tabs in order. For each it leaves what was printed, and a report as JSON.
local(envir = new.env(parent = baseenv()), {
  scratch <- commandArgs(trailingOnly = TRUE)
  plan <- matrix(readLines(file.path(scratch, "plan"), encoding = "UTF-8"), nrow = 3)
  set.seed(1)
  Sys.setlocale("LC_COLLATE", "C") # as in the browser, or a factor would have another baseline
  options(device = function(...) grDevices::pdf(NULL))

  listed <- function(items, ends = "[]") {
    paste0(substr(ends, 1, 1), paste(items, collapse = ","), substr(ends, 2, 2))
  }
  as_json <- function(x) {
    if (is.character(x)) {
      return(vapply(enc2utf8(replace(x, is.na(x), "NA")), function(text) {
        codes <- utf8ToInt(text)
        escaped <- ifelse(codes < 32 | codes %in% c(34, 92), sprintf("\\u%04x", codes),
                          intToUtf8(codes, multiple = TRUE))
        paste0('"', paste(escaped, collapse = ""), '"')
      }, ""))
    }
    sub("Inf", "Infinity", ifelse(is.na(x), "NaN", sprintf("%.17g", as.numeric(x))))
  }
  members <- function(values) listed(sprintf("%s:%s", as_json(as.character(names(values))), values), "{}")

  # A variable's items by rows, as Python lists them, and their names. twins.py compares them.
  is_data <- function(x) {
    if (!is.list(x)) return(is.numeric(x) || is.logical(x) || is.character(x) || is.factor(x))
    (is.data.frame(x) || !is.object(x)) && all(vapply(x, is_data, NA))
  }
  items <- function(x) {
    if (is.data.frame(x)) return(c(do.call(rbind, unname(lapply(x, items)))))
    if (is.list(x)) return(unlist(lapply(x, items), use.names = FALSE))
    as_json(as.vector(if (is.array(x)) aperm(x) else x))
  }
  item_names <- function(x) {
    if (is.data.frame(x)) return(rep(names(x), nrow(x)))
    if (is.list(x) && length(names(x))) rep(names(x), lengths(lapply(x, items))) else names(x)
  }
  variables <- function(names) {
    values <- Filter(is_data, mget(intersect(names, ls(globalenv())), globalenv()))
    members(vapply(values, function(x) {
      members(c(items = listed(items(x)), names = listed(as_json(as.character(item_names(x))))))
    }, ""))
  }

  # R has no audit hook, but all its reading and writing goes through these few functions.
  used <- list()
  note <- function(use, paths) {
    paths <- path.expand(as.character(paths))
    paths <- paths[!is.na(paths) & nzchar(paths) & !paths %in% c("stdin", "clipboard")]
    paths <- ifelse(grepl("^([A-Za-z]:)?[/\\\\]", paths), paths, file.path(getwd(), paths))
    for (own in c(R.home(), R.home("share"), .libPaths(), tempdir(), scratch)) {
      paths <- paths[!startsWith(as.character(paths), own)]
    }
    used[[use]] <<- union(used[[use]], paths)
  }
  watch <- function(names, noting) for (name in names) {
    watched <- get(name, baseenv())
    body(watched) <- call("{", as.call(c(note, as.list(noting)[-1])), body(watched))
    unlockBinding(name, baseenv())
    assign(name, watched, baseenv())
  }
  watch(c("file", "gzfile", "bzfile", "xzfile", "unz"),
        quote(note(if (grepl("^[wa]", open)) "written" else "read", description)))
  watch(c("file.exists", "file.info"), quote(note("read", c(...))))
  watch(c("list.files", "dir", "list.dirs"), quote(note("read", path)))
  watch(c("system", "system2", "pipe"), quote(note("programs", "some")))

  for (tab in seq_len(ncol(plan))) {
    used <- list(read = character(), written = character(), programs = character())
    path <- function(suffix) file.path(scratch, paste0(plan[1, tab], suffix))
    may_fail <- as.logical(plan[3, tab])
    setwd(plan[2, tab])
    line <- 1
    code <- expression()
    expected <- character()
    headline <- function(condition) {
      kind <- if (inherits(condition, "warning")) "Warning:" else "Error:"
      paste(kind, sub(path(".R:"), "line ", conditionMessage(condition), fixed = TRUE))
    }
    sink(path(".txt"))
    error <- tryCatch(withCallingHandlers({
      code <- parse(path(".R"), keep.source = TRUE, encoding = "UTF-8")
      for (i in seq_along(code)) {
        line <- attr(code, "srcref")[[i]][1]
        shown <- withVisible(eval(code[[i]], globalenv()))
        if (shown$visible) eval(quote(print(x)), list(x = shown$value), globalenv())
      }
      ""
    }, message = function(said) {
      cat(conditionMessage(said))
      invokeRestart("muffleMessage")
    }, warning = function(said) if (may_fail) {
      expected <<- union(expected, headline(said))
      invokeRestart("muffleWarning")
    }), error = headline, warning = headline)
    sink()
    if (may_fail && nzchar(error)) {
      expected <- c(expected, error)
      error <- ""
    }
    writeLines(members(c(error = unname(as_json(error)), line = line,
                         expected = listed(as_json(expected)),
                         vapply(used, function(paths) listed(as_json(as.character(paths))), ""),
                         variables = variables(all.vars(code)))), path(".json"), useBytes = TRUE)
    if (nzchar(error)) break
  }
})
