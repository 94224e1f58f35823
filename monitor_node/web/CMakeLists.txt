find_path(DYGRAPHS_DIR dygraph.min.js PATHS /usr/share/javascript/dygraphs REQUIRED
          DOC "The folder with dygraph.min.js, from the package libjs-dygraphs")
file(GLOB pages CONFIGURE_DEPENDS *.html *.css *.js *.svg)

skewlab_library(web PUBLIC skewlab::text)
skewlab_embed(skewlab_web web_files ${pages} ${DYGRAPHS_DIR}/dygraph.min.js)
